package dev.faultline.operator.desired;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.model.BadInput;
import dev.faultline.operator.Samples;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RunPodsTest {
    private static RunPods pods(String fields) {
        return new RunPods(Samples.experiment(fields), Optional.empty(), Samples.DEFAULTS);
    }

    private static PodSpec replica(String fields) {
        return pods(fields).replica(2, "10.0.0.1").getSpec();
    }

    private static Map<String, String> environment(PodSpec pod) {
        return pod.getContainers().getFirst().getEnv().stream()
                .filter(variable -> variable.getValue() != null)
                .collect(Collectors.toMap(EnvVar::getName, EnvVar::getValue));
    }

    @Test
    void netemIsANativeSidecarWithOneCapabilityAndNeverTheUsersImage() {
        PodSpec pod = replica("pods: {image: mine:1}");

        assertThat(pod.getContainers().getFirst().getImage()).isEqualTo("mine:1");
        assertThat(pod.getInitContainers()).singleElement().satisfies(netem -> {
            assertThat(netem.getImage()).isEqualTo(Samples.DEFAULTS.image());
            assertThat(netem.getRestartPolicy()).isEqualTo("Always");
            assertThat(netem.getSecurityContext().getCapabilities().getAdd()).containsExactly("NET_ADMIN");
            assertThat(netem.getSecurityContext().getCapabilities().getDrop()).containsExactly("ALL");
        });
    }

    @Test
    void netemLetsAPodWithLimitsBeGuaranteed() {
        var netem = replica("pods: {resources: {limits: {cpu: 1, memory: 1Gi}}}")
                .getInitContainers()
                .getFirst()
                .getResources();

        assertThat(netem.getRequests()).isEqualTo(netem.getLimits());
    }

    @Test
    void replicasPreferNodesOfTheirOwnUnlessTheUserPlacesThemByPods() {
        Pod pod = pods("pods: {affinity: {nodeAffinity: {}}}").replica(0, "10.0.0.1");

        assertThat(pod.getSpec().getTopologySpreadConstraints()).singleElement().satisfies(spread -> {
            assertThat(spread.getWhenUnsatisfiable()).isEqualTo("ScheduleAnyway");
            assertThat(pod.getMetadata().getLabels())
                    .containsAllEntriesOf(spread.getLabelSelector().getMatchLabels());
        });
        assertThat(replica("pods: {affinity: {podAffinity: {}}}").getTopologySpreadConstraints())
                .isEmpty();
    }

    @Test
    void aReplicaRunsTheImageOfItsOrchestrator() {
        var orchestrator = pods("pods: {image: before-the-upgrade}")
                .orchestrator()
                .edit()
                .withNewStatus()
                .withPodIP("10.0.0.1")
                .endStatus()
                .build();

        assertThat(pods("").replica(0, orchestrator)
                        .getSpec()
                        .getContainers()
                        .getFirst()
                        .getImage())
                .isEqualTo("before-the-upgrade");
    }

    @Test
    void theOtherContainersHaveNoPrivilegeAndNoToken() {
        for (PodSpec pod : List.of(replica(""), pods("").orchestrator().getSpec())) {
            SecurityContext container = pod.getContainers().getFirst().getSecurityContext();
            assertThat(container.getCapabilities().getAdd()).isEmpty();
            assertThat(container.getReadOnlyRootFilesystem()).isTrue();
            assertThat(pod.getSecurityContext().getRunAsNonRoot()).isTrue();
            assertThat(pod.getAutomountServiceAccountToken()).isFalse();
        }
    }

    @Test
    void theUserspaceEngineNeedsNoNetemContainer() {
        PodSpec pod = replica("network: {engine: userspace}");

        assertThat(pod.getInitContainers()).isEmpty();
        assertThat(environment(
                        pods("network: {engine: userspace}").orchestrator().getSpec()))
                .doesNotContainKey("FAULTLINE_NETEM_PORT");
    }

    @Test
    void theOrchestratorHasANetemContainerForTheClientsAndIsOutdatedWithoutOne() {
        var orchestrator = pods("").orchestrator();

        assertThat(orchestrator.getSpec().getInitContainers())
                .extracting("name")
                .containsExactly("netem");
        assertThat(environment(orchestrator.getSpec())).containsEntry("FAULTLINE_NETEM_PORT", "7002");
        assertThat(pods("").outdates(orchestrator)).isFalse();
        assertThat(pods("network: {engine: userspace}").outdates(orchestrator)).isTrue();
    }

    @Test
    void aReplicaLearnsItsIdAndItsOrchestratorInEitherAddressFamily() {
        assertThat(environment(replica("")))
                .containsEntry("FAULTLINE_REPLICA", "2")
                .containsEntry("FAULTLINE_ORCHESTRATOR", "10.0.0.1:7000");
        assertThat(environment(pods("").replica(0, "fd00::1").getSpec()))
                .containsEntry("FAULTLINE_ORCHESTRATOR", "[fd00::1]:7000");
    }

    @Test
    void aDeletedRunHasTimeForItsDrain() {
        assertThat(replica("drain: 10m").getTerminationGracePeriodSeconds()).isGreaterThan(600);
        assertThatThrownBy(() -> replica("drain: 1s1m"))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("spec.drain");
    }

    @Test
    void noContainerIsPidOneSoThatAnEarlySigtermEndsIt() {
        assertThat(List.of(replica(""), pods("").orchestrator().getSpec())).allMatch(PodSpec::getShareProcessNamespace);
    }

    @Test
    void jvmOptionsStayText() {
        assertThat(environment(replica("pods: {jvmOptions: ['-Da=b c', '-Dd=$(FAULTLINE_SECRET)']}")))
                .containsEntry("FAULTLINE_JVM_OPTIONS", "-Da=b c\n-Dd=$$(FAULTLINE_SECRET)");
    }

    @Test
    void placementIsForAllPodsAndResourcesForReplicas() {
        String fields = """
                pods: {resources: {limits: {cpu: 0.5}}, nodeSelector: {disk: ssd}, tolerations: [{key: bench}],
                  imagePullSecrets: [{name: registry}], affinity: {podAntiAffinity: {}}}""";
        PodSpec orchestrator = pods(fields).orchestrator().getSpec();

        assertThat(List.of(orchestrator, replica(fields))).allSatisfy(pod -> {
            assertThat(pod.getNodeSelector()).isEqualTo(Map.of("disk", "ssd"));
            assertThat(pod.getTolerations()).extracting(Toleration::getKey).containsExactly("bench");
            assertThat(pod.getImagePullSecrets()).containsExactly(new LocalObjectReference("registry"));
            assertThat(pod.getAffinity().getPodAntiAffinity()).isNotNull();
        });
        assertThat(replica(fields).getContainers().getFirst().getResources().getLimits())
                .containsEntry("cpu", new Quantity("500m"));
        assertThat(orchestrator.getContainers().getFirst().getResources())
                .isEqualTo(Samples.DEFAULTS.orchestratorResources());
    }

    @Test
    void anAmountOfTheWrongShapeIsRefusedByName() {
        assertThatThrownBy(() -> replica("pods: {resources: {limits: {cpu: [2]}}}"))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("spec.pods.resources.limits.cpu");
    }

    @Test
    void onlyAChangeOfPodsOutdatesTheOrchestrator() {
        Pod made = pods("pods: {nodeSelector: {a: x, b: z}}").orchestrator();

        assertThat(pods("replicas: 5, pods: {nodeSelector: {b: z, a: x}}").outdates(made))
                .isFalse();
        assertThat(pods("pods: {nodeSelector: {a: x}}").outdates(made)).isTrue();
    }
}

package dev.faultline.operator.desired;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.faultline.crds.PerformanceCheck;
import dev.faultline.model.BadInput;
import dev.faultline.operator.Samples;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** All that an author can write changes only where the pods run, and what their unprivileged container is. */
class ConfinementTest {
    private static final RunDefaults PERMISSIVE = Samples.defaults("privileged", true);
    private static final String PLAIN = "vmi: {enabled: true}, pods: {resources: {limits: {cpu: 1}}}";
    private static final String EVERYTHING = """
            vmi: {enabled: true}, simulation: {costs: /mine}, application: {name: mine, parameters: {mine: mine}},
            faultSchedule: mine, pods: {
              image: mine, jvmOptions: [-Dmine=$(HOME)], resources: {limits: {mine: 1}}, nodeSelector: {mine: mine},
              tolerations: [{key: mine}], imagePullSecrets: [{name: mine}],
              affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: mine}]}}}""";

    private static List<PodSpec> pods(String fields) {
        var run = new RunPods(Samples.experiment(fields), Optional.empty(), PERMISSIVE);
        var check = new CheckPods(Samples.read("""
                apiVersion: faultline.dev/v1alpha1
                kind: PerformanceCheck
                metadata: {name: check, namespace: lab, uid: 0123abcd-0000-4000-8000-000000000000}
                spec: {template: {%s}}
                """.formatted(fields.indent(2)), PerformanceCheck.class), PERMISSIVE);
        Pod coordinator = check.coordinator()
                .edit()
                .editMetadata()
                .withUid("0123abcd")
                .endMetadata()
                .withNewStatus()
                .withPodIP("10.0.0.1")
                .endStatus()
                .build();
        return List.of(
                run.orchestrator().getSpec(),
                run.replica(0, "10.0.0.1").getSpec(),
                run.generator(1, 3, coordinator).getSpec(),
                coordinator.getSpec(),
                check.workers(1, coordinator).getSpec().getTemplate().getSpec());
    }

    private static JsonNode withoutWhatAnAuthorMaySet(PodSpec spec) {
        ObjectNode pod = Samples.SERIALIZATION.convertValue(spec, ObjectNode.class);
        pod.remove(List.of("nodeSelector", "tolerations", "affinity", "imagePullSecrets", "topologySpreadConstraints"));
        ObjectNode own = pod.withObject("/containers/0").remove(List.of("image", "resources"));
        own.withArray("env").removeIf(variable -> variable.get("name").asText().equals("FAULTLINE_JVM_OPTIONS"));
        return pod;
    }

    @Test
    void noFieldReachesASidecarAVolumeAnAccountOrASecurityContext() {
        assertThat(pods(EVERYTHING).stream().map(ConfinementTest::withoutWhatAnAuthorMaySet))
                .isEqualTo(pods(PLAIN).stream()
                        .map(ConfinementTest::withoutWhatAnAuthorMaySet)
                        .toList());
    }

    @Test
    void theAuthorsImageHasNoPrivilegeAndSharesNoVolumeWithASidecar() {
        assertThat(pods(EVERYTHING)).allSatisfy(pod -> {
            Container own = pod.getContainers().getFirst();
            assertThat(own.getImage()).isEqualTo("mine");
            assertThat(Samples.SERIALIZATION.convertValue(own.getSecurityContext(), JsonNode.class))
                    .isEqualTo(Samples.read(
                            "{allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}",
                            JsonNode.class));
            assertThat(pod.getSecurityContext().getRunAsNonRoot()).isTrue();
            assertThat(pod.getServiceAccountName()).isNull();
            assertThat(pod.getAutomountServiceAccountToken()).isFalse();
            assertThat(pod.getVolumes())
                    .allMatch(volume -> volume.getEmptyDir() != null
                            || volume.getPersistentVolumeClaim().getClaimName().endsWith("-0123abcd-result"));
            assertThat(Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
                            .flatMap(container -> container.getVolumeMounts().stream()))
                    .extracting("name")
                    .doesNotHaveDuplicates();
        });
    }

    /** The API server refuses it too, unless its definition is outdated. */
    @ParameterizedTest
    @ValueSource(strings = {"namespaces: [other]", "namespaceSelector: {}"})
    void anAffinityToAnotherNamespaceMakesNoPod(String field) {
        String fields =
                "pods: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, %s}]}}}"
                        .formatted(field);

        assertThatThrownBy(() -> pods(fields)).isInstanceOf(BadInput.class).hasMessageContaining("other namespaces");
    }
}

package dev.faultline.operator.desired;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.crds.FaultSchedule;
import dev.faultline.model.BadInput;
import dev.faultline.operator.Samples;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.SecurityContext;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VmiSidecarTest {
    private static final String ENABLED = "vmi: {enabled: true}";
    private static final Optional<FaultSchedule> CORRUPTING = Optional.of(Samples.read("""
            apiVersion: faultline.dev/v1alpha1
            kind: FaultSchedule
            spec: {faults: [{name: flip, memory: {symbol: [view], flipBit: 0}}]}
            """, FaultSchedule.class));

    private static PodSpec replica(String fields, String mode, boolean allowCustomReplicas) {
        return new RunPods(Samples.experiment(fields), Optional.empty(), Samples.defaults(mode, allowCustomReplicas))
                .replica(2, "10.0.0.1")
                .getSpec();
    }

    private static RunPods scheduled(Optional<FaultSchedule> schedule) {
        return new RunPods(Samples.experiment("faultSchedule: any"), schedule, Samples.DEFAULTS);
    }

    private static Pod running(Pod orchestrator) {
        return orchestrator
                .edit()
                .withNewStatus()
                .withPodIP("10.0.0.1")
                .endStatus()
                .build();
    }

    @Test
    void itRunsTheChartsImageWithNothingOfTheExperiments() {
        PodSpec pod = replica(ENABLED + ", pods: {image: mine:1, jvmOptions: [-Xss1m]}", "privileged", true);
        Container sidecar = pod.getContainers().getLast();

        assertThat(pod.getShareProcessNamespace()).isTrue();
        assertThat(pod.getHostPID()).isNull();
        assertThat(sidecar.getImage()).isEqualTo(Samples.DEFAULTS.image());
        assertThat(sidecar.getSecurityContext().getPrivileged()).isTrue();
        assertThat(sidecar.getEnv())
                .extracting(EnvVar::getName)
                .containsExactlyInAnyOrder("FAULTLINE_SECRET", "FAULTLINE_REPLICA", "FAULTLINE_ORCHESTRATOR");
        assertThat(sidecar.getVolumeMounts()).isEmpty();
        assertThat(sidecar.getPorts()).isEmpty();
    }

    @Test
    void aPodThatIsReplacedAfterAnUpgradeHasTheSidecarsOfItsRun() {
        Pod orchestrator =
                running(new RunPods(Samples.experiment(ENABLED), Optional.empty(), Samples.DEFAULTS).orchestrator());
        RunDefaults upgraded = Samples.read(
                Samples.SERIALIZATION.asJson(Samples.DEFAULTS).replace("0.1.0", "0.2.0"), RunDefaults.class);
        PodSpec pod = new RunPods(Samples.experiment(ENABLED), Optional.empty(), upgraded.keptFor(orchestrator))
                .replica(0, orchestrator)
                .getSpec();

        assertThat(upgraded.image()).isNotEqualTo(Samples.DEFAULTS.image());
        assertThat(List.of(
                        pod.getInitContainers().getFirst(), pod.getContainers().getLast()))
                .extracting(Container::getImage)
                .containsOnly(Samples.DEFAULTS.image());
    }

    @Test
    void theChartNarrowsOrForbidsIt() {
        SecurityContext narrow = replica(ENABLED, "capabilities", false)
                .getContainers()
                .getLast()
                .getSecurityContext();

        assertThat(narrow.getPrivileged()).isNull();
        assertThat(narrow.getCapabilities().getDrop()).containsExactly("ALL");
        assertThat(narrow.getCapabilities().getAdd()).containsExactly("SYS_PTRACE", "DAC_OVERRIDE");
        assertThatThrownBy(() -> replica(ENABLED, "forbidden", true))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll("spec.vmi.enabled", "runs.vmi.mode");
        assertThat(replica("pods: {image: mine:1}", "forbidden", false).getContainers())
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"image: mine:1", "jvmOptions: [-Xss1m]"})
    void itIsRefusedBesideTheAuthorsOwnCode(String field) {
        assertThatThrownBy(() -> replica(ENABLED + ", pods: {" + field + "}", "capabilities", false))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll(
                        "spec.pods." + field.substring(0, field.indexOf(':')), "runs.vmi.allowCustomReplicas");
    }

    @Test
    void theScheduleAtTheStartDecidesForTheWholeRun() {
        Pod with = running(scheduled(CORRUPTING).orchestrator());
        Pod without = running(scheduled(Optional.empty()).orchestrator());

        assertThat(scheduled(Optional.empty()).replica(0, with).getSpec().getContainers())
                .hasSize(2);
        assertThat(scheduled(CORRUPTING).replica(0, without).getSpec().getContainers())
                .hasSize(1);

        assertThat(scheduled(CORRUPTING).outdates(without)).isTrue();
        assertThat(scheduled(CORRUPTING).outdates(with)).isFalse();
    }
}

package dev.faultline.operator.desired;

import dev.faultline.model.BadInput;
import dev.faultline.model.spec.PodsSpec;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import java.util.Map;
import java.util.Set;

/** Adds the container that injects memory faults to a replica's pod, as far as the chart allows. */
final class VmiSidecar {
    /** On the orchestrator's pod: whether its run has the sidecar, whatever the schedule has become since. */
    static final String ANNOTATION = "faultline.dev/vmi";

    /** All that it learns, and none of it comes from the Experiment. */
    private static final Set<String> SETTINGS =
            Set.of("FAULTLINE_SECRET", "FAULTLINE_REPLICA", "FAULTLINE_ORCHESTRATOR");

    private final RunDefaults defaults;
    private final PodsSpec pods;

    VmiSidecar(RunDefaults defaults, PodsSpec pods) {
        this.defaults = defaults;
        this.pods = pods;
    }

    /** It shares the pod's process namespace with its target, and no volume. */
    PodSpec addTo(PodSpec pod) {
        refuseUnlessAllowed();
        Container replica = pod.getContainers().getFirst();
        Container sidecar = new ContainerBuilder()
                .withName("vmi")
                .withImage(defaults.image())
                .withImagePullPolicy(defaults.imagePullPolicy())
                .withCommand("/opt/faultline/bin/vmi-sidecar", String.valueOf(Containers.USER))
                .withEnv(replica.getEnv().stream()
                        .filter(variable -> SETTINGS.contains(variable.getName()))
                        .toList())
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .withResources(resources())
                .withSecurityContext(privileges())
                .build();
        return pod.edit().addToContainers(sidecar).build();
    }

    private void refuseUnlessAllowed() {
        if (defaults.vmi().mode() == RunDefaults.VmiMode.forbidden) {
            throw new BadInput(
                    "spec.vmi.enabled",
                    "the run needs the VMI sidecar, which the chart's runs.vmi.mode forbids",
                    "remove vmi.enabled and the memory faults, or have that value changed");
        }
        if (pods.image() != null && !pods.image().equals(defaults.image())) {
            refuseOwnCode("image");
        }
        if (pods.jvmOptions() != null && !pods.jvmOptions().isEmpty()) {
            refuseOwnCode("jvmOptions");
        }
    }

    /** Either field runs the author's code in one process namespace with a container that is root. */
    private void refuseOwnCode(String field) {
        if (!defaults.vmi().allowCustomReplicas()) {
            throw new BadInput(
                    "spec.pods." + field,
                    "is not allowed beside the VMI sidecar (vmi.enabled, or a memory fault)",
                    "remove one of them, or have the chart's runs.vmi.allowCustomReplicas set to true");
        }
    }

    /** Where the replica has limits, these equal the requests, so that the pod can have cores of its own. */
    private ResourceRequirements resources() {
        var memory = new Quantity("128Mi");
        Map<String, Quantity> fixed = Map.of("cpu", new Quantity("250m"), "memory", memory);
        boolean guaranteed = pods.resources() != null && pods.resources().limits() != null;
        return new ResourceRequirementsBuilder()
                .withRequests(guaranteed ? fixed : Map.of("cpu", new Quantity("10m"), "memory", new Quantity("64Mi")))
                .withLimits(guaranteed ? fixed : Map.of("cpu", new Quantity("1"), "memory", memory))
                .build();
    }

    /** Root in either mode, because Kubernetes gives an added capability to no other user. */
    private SecurityContext privileges() {
        SecurityContextBuilder root = new SecurityContextBuilder()
                .withRunAsNonRoot(false)
                .withRunAsUser(0L)
                .withReadOnlyRootFilesystem(true);
        if (defaults.vmi().mode() == RunDefaults.VmiMode.privileged) {
            return root.withPrivileged(true).build();
        }
        return root.withAllowPrivilegeEscalation(false)
                .withNewCapabilities()
                .withDrop("ALL")
                .withAdd("SYS_PTRACE", "DAC_OVERRIDE")
                .endCapabilities()
                .build();
    }
}

package dev.faultline.operator.status;

import dev.faultline.crds.Problem;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a pod's status. */
public final class PodHealth {
    /** Every pod is unschedulable for a moment while its volume is made. */
    private static final Duration SCHEDULING_PATIENCE = Duration.ofSeconds(10);

    private static final Set<String> PULL_FAILURES =
            Set.of("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName");
    private static final Set<String> START_FAILURES =
            Set.of("CrashLoopBackOff", "CreateContainerConfigError", "CreateContainerError", "RunContainerError");

    private PodHealth() {}

    /** Whether its containers have passed their startup probes, and still run. */
    public static boolean serves(Pod pod) {
        List<ContainerStatus> containers = pod.getStatus().getContainerStatuses();
        return !containers.isEmpty()
                && containers.stream().allMatch(status -> Boolean.TRUE.equals(status.getStarted()));
    }

    /** Whether it will never run again, as after an eviction. */
    public static boolean finished(Pod pod) {
        String phase = pod.getStatus().getPhase();
        return "Failed".equals(phase) || "Succeeded".equals(phase);
    }

    public static Optional<Obstacle> obstacle(Pod pod, Instant now) {
        PodStatus status = pod.getStatus();
        String name = pod.getMetadata().getName();
        Stream<Obstacle> unscheduled = status.getConditions().stream()
                .filter(condition ->
                        "PodScheduled".equals(condition.getType()) && "False".equals(condition.getStatus()))
                .filter(_ -> Instant.parse(pod.getMetadata().getCreationTimestamp())
                        .plus(SCHEDULING_PATIENCE)
                        .isBefore(now))
                .map(condition -> unschedulable(name, Objects.toString(condition.getMessage(), condition.getReason())));
        Stream<Obstacle> unstarted = Stream.concat(
                        status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream())
                .flatMap(container -> failure(name, container).stream());
        return Stream.concat(unscheduled, unstarted).findFirst();
    }

    private static Obstacle unschedulable(String pod, String cause) {
        String mend = cause.contains("PersistentVolumeClaim") || cause.contains("VolumeBinding")
                ? "the result needs a volume: give the cluster a default StorageClass, or set the chart's"
                        + " runs.storageClass and create the Experiment again"
                : "add a node that fits, or change resources, nodeSelector, tolerations or affinity in spec.pods";
        return new Obstacle(Problem.Unschedulable, "pod " + pod + " has no node (" + cause + "); " + mend);
    }

    /** Leaves out the kubelet's message, which changes with every attempt and would be written each time. */
    private static Optional<Obstacle> failure(String pod, ContainerStatus container) {
        String reason = Optional.ofNullable(container.getState())
                .map(ContainerState::getWaiting)
                .map(ContainerStateWaiting::getReason)
                .orElse("");
        if (PULL_FAILURES.contains(reason)) {
            return Optional.of(new Obstacle(
                    Problem.ImagePullFailed,
                    "pod " + pod + " cannot pull the image " + container.getImage() + "; load it into the cluster, or"
                            + " correct spec.pods.image, spec.pods.imagePullSecrets or the chart's runs.image"));
        }
        if (START_FAILURES.contains(reason)) {
            return Optional.of(new Obstacle(
                    Problem.ContainerFailed,
                    "container " + container.getName() + " of pod " + pod + " does not stay up (" + reason
                            + "); kubectl describe pod " + pod + " shows why"));
        }
        return Optional.empty();
    }
}

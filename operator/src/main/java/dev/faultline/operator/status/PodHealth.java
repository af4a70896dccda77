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

    /** Enough for most pulls of an image. */
    private static final Duration START_PATIENCE = Duration.ofMinutes(3);

    /** After the grace period. */
    private static final Duration END_PATIENCE = Duration.ofSeconds(30);

    private static final int MOST_RESTARTS = 3;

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

    /** Whether a container of its own, not a sidecar, is down and has been restarted too often to hope for it. */
    public static boolean keepsCrashing(Pod pod) {
        return pod.getStatus().getContainerStatuses().stream()
                .anyMatch(status ->
                        !Boolean.TRUE.equals(status.getStarted()) && status.getRestartCount() > MOST_RESTARTS);
    }

    /** Kubernetes keeps a deleted pod for ever if its node is dead. */
    public static Optional<Obstacle> stuckInDeletion(Pod pod, Instant now) {
        String name = pod.getMetadata().getName();
        return Optional.ofNullable(pod.getMetadata().getDeletionTimestamp())
                .filter(deadline -> hasPassed(deadline, END_PATIENCE, now))
                .map(_ -> new Obstacle(
                        Problem.PodStuck,
                        "pod " + name
                                + " was deleted and does not go, so none can take its place; remove its finalizers if it has any, and if its node is down for good, run: kubectl delete pod "
                                + name + " --force"));
    }

    public static Optional<Obstacle> obstacle(Pod pod, Instant now) {
        PodStatus status = pod.getStatus();
        String name = pod.getMetadata().getName();
        if (pod.isMarkedForDeletion()) {
            return stuckInDeletion(pod, now);
        }
        String created = pod.getMetadata().getCreationTimestamp();
        Stream<Obstacle> unscheduled = status.getConditions().stream()
                .filter(condition ->
                        "PodScheduled".equals(condition.getType()) && "False".equals(condition.getStatus()))
                .filter(_ -> hasPassed(created, SCHEDULING_PATIENCE, now))
                .map(condition -> unschedulable(name, Objects.toString(condition.getMessage(), condition.getReason())));
        Stream<Obstacle> unstarted = Stream.concat(
                        status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream())
                .flatMap(container -> failure(name, container).stream());
        return Stream.concat(unscheduled, unstarted)
                .findFirst()
                .or(() -> Optional.of(name)
                        .filter(_ -> "Pending".equals(status.getPhase()) && hasPassed(created, START_PATIENCE, now))
                        .map(PodHealth::notStarted));
    }

    private static boolean hasPassed(String timestamp, Duration patience, Instant now) {
        return Instant.parse(timestamp).plus(patience).isBefore(now);
    }

    /** The kubelet tells these causes only in Events. */
    private static Obstacle notStarted(String pod) {
        return new Obstacle(
                Problem.PodStuck,
                "pod " + pod + " has not started in " + START_PATIENCE.toMinutes()
                        + " minutes: its volume cannot be made or attached, its network cannot be set up, or its image is still on its way; kubectl describe pod "
                        + pod + " shows which");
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

package dev.faultline.operator;

import dev.faultline.crds.Experiment;
import dev.faultline.crds.ExperimentStatus;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.crds.Problem;
import dev.faultline.model.BadInput;
import dev.faultline.model.control.RunLabels;
import dev.faultline.model.control.RunState;
import dev.faultline.model.planning.Limits;
import dev.faultline.model.spec.WorkloadSpec;
import dev.faultline.operator.desired.RunDefaults;
import dev.faultline.operator.desired.RunIdentity;
import dev.faultline.operator.desired.RunPods;
import dev.faultline.operator.desired.SpecUpdates;
import dev.faultline.operator.status.Observation;
import dev.faultline.operator.status.Obstacle;
import dev.faultline.operator.status.PodHealth;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One look at a run: creates what is missing, hands the spec to the orchestrator, and says what it found. */
final class Visit {
    /** From the range for documentation: the rehearsed pod never runs. */
    private static final String NO_ORCHESTRATOR = "192.0.2.1";

    private final Experiment experiment;
    private final ExperimentStatus status;
    private final Optional<FaultSchedule> schedule;
    private final Map<String, Pod> pods;
    private final Optional<Obstacle> definitions;
    private final Instant now;
    private final Supplier<Duration> age;
    private final RunDefaults defaults;
    private final RunIdentity run;
    private final RunPods desired;
    private final RunObjects objects;
    private final PageEditor pageEditor;
    private boolean isPageOpen;

    /**
     * What the caches hold of a run. Its pods may include those of an earlier Experiment of the same name.
     *
     * @param definitions what is wrong with the cluster's definitions, or with the image of the run's campaign
     */
    record Seen(
            Experiment experiment,
            Optional<FaultSchedule> schedule,
            boolean isScheduleShared,
            Collection<Pod> pods,
            Optional<Obstacle> definitions,
            Instant now) {
        ExperimentStatus status() {
            return Objects.requireNonNullElse(experiment.getStatus(), ExperimentStatus.NONE);
        }
    }

    /** {@code age} tells how long ago the change came that prompted this visit. */
    Visit(Seen seen, Supplier<Duration> age, RunDefaults defaults, KubernetesClient client) {
        this.age = age;
        this.experiment = seen.experiment();
        this.status = seen.status();
        this.schedule = seen.schedule();
        this.pageEditor = new PageEditor(client, experiment, schedule, seen.isScheduleShared());
        this.definitions = seen.definitions();
        this.now = seen.now();
        this.defaults = defaults;
        this.run = new RunIdentity(experiment);

        this.objects = new RunObjects(client, run);
        this.pods = seen.pods().stream()
                .filter(run::includes)
                .collect(Collectors.toMap(pod -> pod.getMetadata().getName(), pod -> pod));
        Pod running = status.accepted() ? pods.get(run.orchestrator()) : null;
        this.desired = new RunPods(experiment, schedule, running == null ? defaults : defaults.keptFor(running));
    }

    /** Whether this visit found someone at the live page, whose edits should not wait for the usual poll. */
    boolean isPageOpen() {
        return isPageOpen;
    }

    /** Only for a run whose end is already in its status, so that a pod's absence is never taken for a loss. */
    void deletePods() {
        pods.values().forEach(objects::delete);
    }

    Observation advance(OrchestratorClient orchestrators) throws InterruptedException {
        Pod orchestrator = pods.get(run.orchestrator());
        try {
            if (!status.accepted()) {
                return start(orchestrator, orchestrators);
            }
            if (orchestrator == null || isGone(orchestrator)) {
                return lost("was deleted or evicted");
            }
            if (PodHealth.keepsCrashing(orchestrator)) {
                return lost(
                        "crashes again and again, perhaps for lack of memory (the chart's runs.orchestratorResources)");
            }
            return ask(orchestrator, orchestrators);
        } catch (RunObjects.Refused e) {
            return new Observation.Blocked(e.obstacle());
        } catch (BadInput e) {
            return new Observation.Blocked(new Obstacle(Problem.InvalidSpec, Objects.toString(e.getMessage())));
        }
    }

    private boolean isGone(Pod orchestrator) {
        return PodHealth.finished(orchestrator)
                || PodHealth.stuckInDeletion(orchestrator, now).isPresent()
                || isCutOff(orchestrator);
    }

    private Observation lost(String how) {
        String cause = "pod " + run.orchestrator() + " " + how;
        // The cache may show the pod's deletion before that of the Experiment, which caused it.
        if (isOpenEnded() && objects.isWanted(experiment)) {
            objects.annotateVolume(RunLabels.CUT_OFF, "The run was cut off: " + cause + ".");
        }
        return new Observation.Abandoned(
                new Obstacle(Problem.OrchestratorLost, cause + "; faultline fetch copies what it had recorded"));
    }

    /** To its orchestrator, an eviction looks like the deletion by which a user ends a run that has no duration. */
    private boolean isCutOff(Pod orchestrator) {
        return orchestrator.isMarkedForDeletion() && isOpenEnded();
    }

    private boolean isOpenEnded() {
        return experiment.getSpec().duration() == null
                && !Boolean.TRUE.equals(experiment.getSpec().stop());
    }

    private Observation start(@Nullable Pod orchestrator, OrchestratorClient orchestrators)
            throws RunObjects.Refused, InterruptedException {
        if (Boolean.TRUE.equals(experiment.getSpec().stop())) {
            return new Observation.Abandoned(new Obstacle(
                    Problem.StoppedBeforeStart, "spec.stop was set before the run started, so there is no result"));
        }
        Optional<Obstacle> obstacle =
                definitions.or(() -> unreadable().map(Obstacle::unreadable)).or(this::missingSchedule);
        if (obstacle.isPresent()) {
            return new Observation.Blocked(obstacle.get());
        }
        var preparing = new Observation.Preparing("waiting for pod " + run.orchestrator() + " to start");
        if (orchestrator == null) {
            // A replica's pod is the one that admission is likely to refuse. Find out while the spec can be mended.
            objects.rehearse(desired.replica(0, NO_ORCHESTRATOR));
            objects.createSecret(orchestrators.secretOf(run));
            objects.createVolume(defaults);
            objects.create(desired.orchestrator());
            return preparing;
        }
        if (orchestrator.isMarkedForDeletion() || PodHealth.finished(orchestrator) || desired.outdates(orchestrator)) {
            objects.delete(orchestrator);
            return PodHealth.stuckInDeletion(orchestrator, now)
                    .<Observation>map(Observation.Blocked::new)
                    .orElse(preparing);
        }
        if (!PodHealth.serves(orchestrator)) {
            return PodHealth.obstacle(orchestrator, now)
                    .<Observation>map(Observation.Blocked::new)
                    .orElse(preparing);
        }
        return ask(orchestrator, orchestrators);
    }

    private Observation ask(Pod orchestrator, OrchestratorClient orchestrators) throws InterruptedException {
        if (!PodHealth.serves(orchestrator)) {
            return PodHealth.obstacle(orchestrator, now)
                    .<Observation>map(Observation.Blocked::new)
                    .orElse(unreachable(
                            "it is not running; kubectl describe pod " + run.orchestrator() + " shows why"));
        }
        RunState state;
        try {
            state = orchestrators.put(
                    RunPods.api(orchestrator),
                    run,
                    SpecUpdates.of(experiment, schedule, age.get(), unreadable()),
                    RunState.class);
        } catch (IOException e) {
            return unreachable(
                    e + "; see its log, and let the operator reach its port 8080 if a NetworkPolicy applies");
        }
        Optional<Obstacle> podObstacle = Optional.empty();
        if (!status.accepted()) {
            if (state.replicas() != null) {
                objects.releaseVolume(desired);
            }
        } else if (wantsReplicas(state) && !orchestrator.isMarkedForDeletion()) {
            // Only once status records the acceptance, which ties the run to this orchestrator and its address.
            isPageOpen = pageEditor.serve(orchestrators, RunPods.api(orchestrator));
            podObstacle = keepPods(Objects.requireNonNull(status.replicas()), orchestrator);
        }
        return new Observation.Reported(state, missingSchedule(), podObstacle, definitions);
    }

    private Optional<Obstacle> keepPods(int replicas, Pod orchestrator) {
        List<Obstacle> obstacles = new ArrayList<>();
        try {
            // The number comes from the orchestrator, which may run a user's image.
            for (int id = 0; id < Math.min(replicas, Limits.REPLICAS); id++) {
                int replica = id;
                keep(run.replica(id), () -> desired.replica(replica, orchestrator), obstacles);
            }
            for (int id = 1; id < Math.min(generators(), Limits.GENERATORS); id++) {
                int number = id;
                keep(run.generator(id), () -> desired.generator(number, replicas, orchestrator), obstacles);
            }
        } catch (RunObjects.Refused e) {
            obstacles.add(e.obstacle());
        }
        return obstacles.stream().findFirst().map(Obstacle::afterAcceptance);
    }

    private void keep(String name, Supplier<Pod> wanted, List<Obstacle> obstacles) throws RunObjects.Refused {
        Pod pod = pods.get(name);
        if (pod == null) {
            objects.create(wanted.get());
        } else if (PodHealth.finished(pod) && !pod.isMarkedForDeletion()) {
            objects.delete(pod);
        } else {
            PodHealth.obstacle(pod, now).ifPresent(obstacles::add);
        }
    }

    private long generators() {
        return Optional.ofNullable(experiment.getSpec().workload())
                .map(WorkloadSpec::generators)
                .orElse(1L);
    }

    private static boolean wantsReplicas(RunState state) {
        return state.phase() == RunState.Phase.Starting || state.phase() == RunState.Phase.Running;
    }

    private Optional<String> unreadable() {
        return Unreadable.field(experiment).or(() -> schedule.flatMap(Unreadable::field));
    }

    private Optional<Obstacle> missingSchedule() {
        return Optional.ofNullable(experiment.getSpec().faultSchedule())
                .filter(_ -> schedule.isEmpty())
                .map(Obstacle::missingSchedule);
    }

    private Observation unreachable(String cause) {
        return new Observation.Blocked(
                new Obstacle(Problem.OrchestratorUnreachable, "cannot ask pod " + run.orchestrator() + ": " + cause));
    }
}

package dev.faultline.operator;

import dev.faultline.crds.CheckStatus;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.crds.PerformanceCheck;
import dev.faultline.crds.Problem;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.control.CheckState;
import dev.faultline.model.control.CheckUpdate;
import dev.faultline.model.planning.CheckPlanner;
import dev.faultline.model.planning.Limits;
import dev.faultline.operator.desired.CheckPods;
import dev.faultline.operator.desired.RunDefaults;
import dev.faultline.operator.desired.RunIdentity;
import dev.faultline.operator.desired.RunPods;
import dev.faultline.operator.desired.SpecUpdates;
import dev.faultline.operator.status.NextCheckStatus;
import dev.faultline.operator.status.Obstacle;
import dev.faultline.operator.status.PodHealth;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** One look at a PerformanceCheck: creates what is missing, hands the spec to the coordinator, and says what it found. */
final class CheckVisit {
    /** A worker that starts late learns only from the coordinator that it is done. */
    private static final Duration LAST_WORKERS = Duration.ofSeconds(15);

    private final PerformanceCheck check;
    private final CheckStatus status;
    private final List<Pod> pods;
    private final List<Job> jobs;
    private final Instant now;
    private final RunDefaults defaults;
    private final KubernetesClient client;
    private final RunIdentity run;
    private final CheckPods desired;
    private final RunObjects objects;
    private final NextCheckStatus next;

    /** What the caches hold of a check. It may include the objects of an earlier check of the same name. */
    record Seen(PerformanceCheck check, Collection<Pod> pods, Collection<Job> jobs, Instant now) {
        CheckStatus status() {
            return Objects.requireNonNullElse(check.getStatus(), CheckStatus.NONE);
        }
    }

    CheckVisit(Seen seen, RunDefaults defaults, KubernetesClient client) {
        this.check = seen.check();
        this.status = seen.status();
        this.now = seen.now();
        this.defaults = defaults;
        this.client = client;
        this.run = new RunIdentity(check);
        this.desired = new CheckPods(check, defaults);
        this.objects = new RunObjects(client, run);
        this.next = new NextCheckStatus(status, check.getMetadata().getGeneration(), now);
        this.pods = seen.pods().stream().filter(run::includes).toList();
        this.jobs = seen.jobs().stream().filter(run::includes).toList();
    }

    /** After the end. A finished Job stays, with its pods' logs. Returns whether another visit is needed. */
    boolean cleanUp() {
        List<Job> unfinished = jobs.stream()
                .filter(job -> !has(job, "Complete") && !has(job, "Failed"))
                .toList();
        boolean justEnded = Objects.requireNonNull(status.conditions()).stream()
                .anyMatch(condition -> Instant.parse(condition.getLastTransitionTime())
                        .plus(LAST_WORKERS)
                        .isAfter(now));
        if (justEnded && !unfinished.isEmpty()) {
            return true;
        }
        unfinished.forEach(objects::delete);
        coordinator().ifPresent(objects::delete);
        return false;
    }

    /** {@code outdated} is what is wrong with the cluster's definitions. */
    CheckStatus advance(OrchestratorClient coordinators, Optional<Obstacle> outdated) throws InterruptedException {
        String name = Objects.requireNonNull(check.getSpec().template()).faultSchedule();
        // The client would put ../ into its path.
        Optional<FaultSchedule> schedule = Optional.ofNullable(name)
                .filter(Names::isResourceName)
                .map(_ -> client.resources(FaultSchedule.class)
                        .inNamespace(run.namespace())
                        .withName(name)
                        .get());
        Optional<String> unreadable = Unreadable.field(check).or(() -> schedule.flatMap(Unreadable::field));
        Optional<Obstacle> obstacle = outdated.or(() -> unreadable.map(Obstacle::unreadable))
                .or(() -> Optional.ofNullable(name)
                        .filter(_ -> schedule.isEmpty())
                        .map(Obstacle::missingSchedule));
        if (obstacle.isPresent() && !status.accepted()) {
            return next.blocked(obstacle.get());
        }
        try {
            Optional<Pod> found = coordinator();
            CheckStatus preparing = next.preparing("waiting for pod " + run.coordinator() + " to start");
            if (found.isEmpty()) {
                objects.createSecret(coordinators.secretOf(run));
                objects.createVolume(defaults);
                objects.create(desired.coordinator());
                return preparing;
            }
            Pod pod = found.get();
            if (pod.isMarkedForDeletion() || PodHealth.finished(pod) || (!status.accepted() && desired.outdates(pod))) {
                objects.delete(pod);
                return PodHealth.stuckInDeletion(pod, now).map(next::blocked).orElse(preparing);
            }
            return PodHealth.serves(pod)
                    ? ask(
                            pod,
                            coordinators,
                            new CheckUpdate(
                                    run.experimentName(),
                                    check.getSpec(),
                                    SpecUpdates.faults(schedule.filter(_ -> unreadable.isEmpty()))),
                            outdated)
                    : PodHealth.obstacle(pod, now).map(next::blocked).orElse(preparing);
        } catch (RunObjects.Refused e) {
            return next.blocked(e.obstacle());
        } catch (BadInput e) {
            return next.blocked(new Obstacle(
                    Problem.InvalidSpec,
                    Objects.toString(CheckPlanner.inTemplate(e).getMessage())));
        }
    }

    private CheckStatus ask(
            Pod coordinator, OrchestratorClient coordinators, CheckUpdate update, Optional<Obstacle> outdated)
            throws RunObjects.Refused, InterruptedException {
        CheckState state;
        try {
            state = coordinators.put(RunPods.api(coordinator), run, update, CheckState.class);
        } catch (IOException e) {
            return next.blocked(new Obstacle(
                    Problem.OrchestratorUnreachable,
                    "cannot ask pod " + run.coordinator() + ": " + e
                            + "; see its log, and let the operator reach its port 8080 if a NetworkPolicy applies"));
        }
        if (state.summary() != null) {
            objects.releaseVolume(desired.template());
        }
        if (state.workers() == null) {
            return next.reported(state, Optional.empty());
        }
        String wanted = desired.jobOf(coordinator);
        jobs.stream().filter(job -> !job.getMetadata().getName().equals(wanted)).forEach(objects::delete);
        Optional<Job> job = jobs.stream()
                .filter(any -> any.getMetadata().getName().equals(wanted))
                .findFirst();
        if (job.filter(workers -> has(workers, "Failed")).isPresent()) {
            return next.failed(new Obstacle(
                    Problem.RunFailed, "a worker failed again and again; kubectl logs job/" + wanted + " shows why"));
        }
        try {
            if (job.isEmpty()) {
                objects.create(desired.workers(Math.min(state.workers(), Limits.PARALLELISM), coordinator));
            }
        } catch (RunObjects.Refused e) {
            return next.reported(state, Optional.of(e.obstacle()));
        }
        return next.reported(state, workersObstacle().or(() -> outdated));
    }

    private Optional<Obstacle> workersObstacle() {
        return pods.stream()
                .flatMap(pod -> PodHealth.obstacle(pod, now).stream())
                .findFirst();
    }

    private Optional<Pod> coordinator() {
        return pods.stream()
                .filter(pod -> pod.getMetadata().getName().equals(run.coordinator()))
                .findFirst();
    }

    private static boolean has(Job job, String type) {
        return job.getStatus().getConditions().stream()
                .anyMatch(condition -> type.equals(condition.getType()) && "True".equals(condition.getStatus()));
    }
}

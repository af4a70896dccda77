package dev.faultline.operator.status;

import dev.faultline.crds.CheckStatus;
import dev.faultline.crds.Problem;
import dev.faultline.model.control.CheckState;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.model.status.CheckProgress;
import dev.faultline.model.status.CheckSummary;
import dev.faultline.operator.status.Conditions.Verdict;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The status of a PerformanceCheck that follows from the previous one and from one visit. */
public final class NextCheckStatus {
    private final CheckStatus previous;
    private final long generation;
    private final Conditions conditions;

    public NextCheckStatus(CheckStatus previous, long generation, Instant now) {
        this.previous = previous;
        this.generation = generation;
        this.conditions = Conditions.after(previous.conditions(), generation, now);
    }

    /** No coordinator answers yet, or again, and nothing is known to be wrong. */
    public CheckStatus preparing(String message) {
        return open(waiting(), null, Verdict.no("Preparing", message), null, null);
    }

    public CheckStatus blocked(Obstacle obstacle) {
        Obstacle shown = previous.accepted() ? obstacle.afterAcceptance() : obstacle;
        return open(waiting(), shown.problem(), Verdict.no(shown), null, null);
    }

    public CheckStatus afterTheEnd() {
        return afterTheEnd(Optional.empty());
    }

    /** After a visit that threw. */
    public CheckStatus afterError(Obstacle failure) {
        return previous.ended() ? afterTheEnd(Optional.of(failure)) : blocked(failure);
    }

    private CheckStatus afterTheEnd(Optional<Obstacle> failure) {
        return new CheckStatus(
                previous.phase(),
                generation,
                previous.problem(),
                previous.message(),
                previous.runs(),
                previous.anomalyCount(),
                previous.result(),
                conditions.afterTheEnd("check", failure));
    }

    public CheckStatus failed(Obstacle obstacle) {
        Verdict complete = Verdict.yes(obstacle.problem().name(), obstacle.message());
        return new CheckStatus(
                Phase.Failed,
                generation,
                obstacle.problem().name(),
                complete.message(),
                previous.runs(),
                previous.anomalyCount(),
                null,
                ended(complete, Verdict.no(obstacle)));
    }

    /** {@code workers} is what is wrong with a worker's pod, or else with the definitions. */
    public CheckStatus reported(CheckState state, Optional<Obstacle> workers) {
        String message = Objects.toString(state.message());
        return switch (state.phase()) {
            case Pending -> blocked(new Obstacle(Problem.InvalidSpec, message));
            case Starting, Running -> running(state.progress(), workers.map(Obstacle::afterAcceptance));
            case Succeeded -> succeeded(Objects.requireNonNull(state.summary()));
            case Failed -> failed(new Obstacle(Problem.RunFailed, message));
        };
    }

    private CheckStatus running(@Nullable CheckProgress progress, Optional<Obstacle> obstacle) {
        Verdict ready = obstacle.map(Verdict::no)
                .orElse(Verdict.yes("Running", progress == null ? "starting" : progress.describe()));
        return open(
                Phase.Running,
                obstacle.map(Obstacle::problem).orElse(null),
                ready,
                progress == null ? 0 : progress.runs(),
                progress == null ? 0 : progress.anomalies());
    }

    private CheckStatus succeeded(CheckSummary summary) {
        Verdict passed = summary.passed()
                ? Verdict.yes("NoAnomaly", summary.verdict())
                : Verdict.no("AnomalyFound", summary.verdict());
        var result = new CheckStatus.Result(
                summary.passed(),
                summary.safety().toString(),
                summary.seed(),
                summary.bounds().q1Ms(),
                summary.bounds().q3Ms(),
                summary.bounds().maxMs(),
                summary.anomalies().stream().map(NextCheckStatus::brief).toList(),
                summary.warnings());
        return new CheckStatus(
                Phase.Succeeded,
                generation,
                null,
                passed.message(),
                summary.runs(),
                summary.anomalyCount(),
                result,
                ended(Verdict.yes("Completed", "the check has ended; faultline fetch copies its result"), passed));
    }

    private static CheckStatus.Anomaly brief(CheckSummary.Anomaly anomaly) {
        CheckSummary.Divergence divergence = anomaly.divergence();
        return new CheckStatus.Anomaly(
                anomaly.seed(),
                anomaly.symptom().toString(),
                anomaly.valueMs(),
                divergence == null ? null : divergence.step(),
                divergence == null ? null : divergence.event());
    }

    /** The spec of a Pending check may change, so one that has started is never Pending again. */
    private Phase waiting() {
        return previous.accepted() ? Phase.Starting : Phase.Pending;
    }

    private CheckStatus open(
            Phase phase,
            @Nullable Problem problem,
            Verdict ready,
            @Nullable Integer runs,
            @Nullable Integer anomalies) {
        String message = "the check has not ended";
        return new CheckStatus(
                phase,
                generation,
                problem == null ? null : problem.name(),
                ready.message(),
                runs,
                anomalies,
                null,
                conditions.withoutFaults(ready, Verdict.no("NotEnded", message), Verdict.unknown("NotEnded", message)));
    }

    private List<Condition> ended(Verdict complete, Verdict passed) {
        return conditions.withoutFaults(Verdict.ended("check"), complete, passed);
    }
}

package dev.faultline.operator.status;

import dev.faultline.crds.ExperimentStatus;
import dev.faultline.crds.Problem;
import dev.faultline.model.Names;
import dev.faultline.model.control.RunState;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.model.status.FaultStatus;
import dev.faultline.model.status.Progress;
import dev.faultline.model.status.Summary;
import dev.faultline.operator.status.Conditions.Verdict;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The status that follows from the previous one and an observation. The same observation twice changes nothing. */
public final class NextStatus {
    private static final Verdict NOT_STARTED = Verdict.no("NotStarted", "the run has not started");

    private final ExperimentStatus previous;
    private final long generation;
    private final @Nullable Long scheduleGeneration;
    private final Conditions conditions;

    public NextStatus(ExperimentStatus previous, long generation, @Nullable Long scheduleGeneration, Instant now) {
        this.previous = previous;
        this.generation = generation;
        this.scheduleGeneration = scheduleGeneration;
        this.conditions = Conditions.after(previous.conditions(), generation, now);
    }

    /** An ended run is final. Only the generation moves, as kubectl wait ignores the conditions of an older one. */
    public ExperimentStatus afterTheEnd() {
        return afterTheEnd(Optional.empty());
    }

    /** After a visit that threw. */
    public ExperimentStatus afterError(Obstacle failure) {
        return previous.ended() ? afterTheEnd(Optional.of(failure)) : after(new Observation.Blocked(failure));
    }

    private ExperimentStatus afterTheEnd(Optional<Obstacle> failure) {
        return new ExperimentStatus(
                previous.phase(),
                generation,
                previous.observedScheduleGeneration(),
                previous.problem(),
                previous.message(),
                previous.replicas(),
                previous.networkEngine(),
                previous.leader(),
                previous.figures(),
                previous.activeFaults(),
                previous.faults(),
                previous.result(),
                conditions.afterTheEnd("run", failure));
    }

    /** For a run that had not ended. */
    public ExperimentStatus after(Observation observation) {
        return switch (observation) {
            case Observation.Preparing(String message) -> pending(null, Verdict.no("Preparing", message));
            case Observation.Blocked(Obstacle obstacle) -> previous.accepted() ? unseen(obstacle) : pending(obstacle);
            case Observation.Abandoned(Obstacle obstacle) -> abandoned(obstacle);
            case Observation.Reported report -> reported(report);
        };
    }

    private ExperimentStatus reported(Observation.Reported report) {
        RunState state = report.state();
        return switch (state.phase()) {
            case Pending ->
                state.refusal() == null
                        ? pending(null, Verdict.no("Preparing", "the orchestrator is reading the spec"))
                        : pending(new Obstacle(Problem.InvalidSpec, state.refusal()));
            case Starting, Running -> live(report);
            case Succeeded, Failed -> ended(report);
        };
    }

    private ExperimentStatus pending(Obstacle obstacle) {
        return pending(obstacle.problem(), Verdict.no(obstacle));
    }

    private ExperimentStatus pending(@Nullable Problem problem, Verdict ready) {
        return withoutFigures(Phase.Pending, problem, ready.message(), conditions.open(ready, NOT_STARTED));
    }

    /** The run may well go on, so the phase stays; but old figures must not pass for new ones. */
    private ExperimentStatus unseen(Obstacle obstacle) {
        Verdict unknown = Verdict.unknown(obstacle);
        return withoutFigures(
                previous.phase(), obstacle.problem(), unknown.message(), conditions.open(unknown, unknown));
    }

    private ExperimentStatus abandoned(Obstacle obstacle) {
        Verdict complete = Verdict.yes(obstacle.problem().name(), obstacle.message());
        Verdict failed = Verdict.no(obstacle);
        return withoutFigures(
                Phase.Failed, obstacle.problem(), complete.message(), conditions.ended(failed, complete, failed));
    }

    private ExperimentStatus withoutFigures(
            Phase phase, @Nullable Problem problem, String message, List<Condition> conditions) {
        return new ExperimentStatus(
                phase,
                generation,
                scheduleGeneration,
                problem == null ? null : problem.name(),
                message,
                previous.replicas(),
                previous.networkEngine(),
                null,
                null,
                null,
                null,
                null,
                conditions);
    }

    private ExperimentStatus live(Observation.Reported report) {
        RunState state = report.state();
        Progress progress = state.progress();
        Optional<Obstacle> faultsObstacle = faultsObstacle(report);
        Optional<Obstacle> obstacle = report.pods().or(() -> faultsObstacle).or(report::definitions);
        boolean running = state.phase() == Phase.Running && progress != null;
        String doing = Stream.of(progress == null ? null : describe(progress.stage()), state.message())
                .filter(Objects::nonNull)
                .collect(Collectors.joining("; "));
        boolean loadEnded = progress != null && progress.stage().compareTo(Progress.Stage.DRAINING) >= 0;
        Verdict ready = report.pods()
                .map(Verdict::no)
                .orElse(
                        running && !loadEnded
                                ? Verdict.yes("Running", doing)
                                : Verdict.no(loadEnded ? "Ending" : "Starting", doing));
        // An outdated definition may have dropped a part of the latest edit.
        Verdict applied = faultsObstacle
                .map(Verdict::no)
                .or(() -> report.definitions().map(Verdict::unknown))
                .orElse(running ? applied(state) : NOT_STARTED);
        String active =
                faults(state, FaultStatus.State.Active).map(FaultStatus::name).collect(Collectors.joining(","));
        return new ExperimentStatus(
                state.phase(),
                generation,
                scheduleGeneration,
                obstacle.map(found -> found.problem().name()).orElse(null),
                obstacle.map(Verdict::no).orElse(ready).message(),
                latest(state.replicas(), previous.replicas()),
                latest(state.networkEngine(), previous.networkEngine()),
                progress == null ? null : progress.leader(),
                progress == null ? null : Figures.live(progress),
                active.isEmpty() ? null : active,
                progress == null ? null : progress.faults(),
                null,
                conditions.open(ready, applied));
    }

    private ExperimentStatus ended(Observation.Reported report) {
        RunState state = report.state();
        Progress progress = state.progress();
        Summary summary = state.summary();
        boolean failed = state.phase() == Phase.Failed;
        Verdict complete = failed
                ? Verdict.yes(Problem.RunFailed.name(), Objects.toString(state.message(), "the run failed"))
                : Verdict.yes("Completed", "the run has ended; faultline fetch copies its result");
        Verdict passed = summary == null ? Verdict.no("NoResult", complete.message()) : Figures.passed(summary);
        Verdict applied = faultsObstacle(report)
                .map(Verdict::no)
                .orElse(failed ? Verdict.unknown(complete.reason(), complete.message()) : applied(state));
        return new ExperimentStatus(
                state.phase(),
                generation,
                scheduleGeneration,
                failed ? Problem.RunFailed.name() : null,
                failed ? complete.message() : passed.message(),
                latest(state.replicas(), previous.replicas()),
                latest(state.networkEngine(), previous.networkEngine()),
                progress == null ? null : progress.leader(),
                summary == null ? null : Figures.whole(summary),
                null,
                progress == null ? null : progress.faults(),
                summary == null ? null : Figures.result(summary),
                conditions.ended(applied, complete, passed));
    }

    private static Optional<Obstacle> faultsObstacle(Observation.Reported report) {
        return Optional.ofNullable(report.state().refusal())
                .map(refusal -> new Obstacle(Problem.EditRefused, refusal + " (the last good spec stays in force)"))
                .or(report::schedule)
                .or(() -> faults(report.state(), FaultStatus.State.Failed)
                        .findFirst()
                        .map(fault -> new Obstacle(Problem.FaultFailed, describe(fault))));
    }

    /** A fault has a message while it waits for a leader, or for replicas to confirm it. */
    private static Verdict applied(RunState state) {
        return faults(state)
                .filter(fault -> fault.message() != null)
                .findFirst()
                .map(fault -> Verdict.no("Waiting", describe(fault)))
                .orElse(Verdict.yes("Applied", "the spec and its schedule are in force"));
    }

    private static String describe(Progress.Stage stage) {
        return switch (stage) {
            case STARTING -> "starting the replicas";
            case WARMING_UP -> "warming up";
            case MEASURING -> "measuring";
            case DRAINING -> "waiting for the last requests";
            case COLLECTING, ENDED -> "writing the result";
        };
    }

    private static String describe(FaultStatus fault) {
        return "fault " + Names.quote(fault.name()) + ": " + Objects.toString(fault.message(), "it failed");
    }

    private static Stream<FaultStatus> faults(RunState state, FaultStatus.State wanted) {
        return faults(state).filter(fault -> fault.state() == wanted);
    }

    private static Stream<FaultStatus> faults(RunState state) {
        Progress progress = state.progress();
        return progress == null ? Stream.empty() : progress.faults().stream();
    }

    /** A restarted orchestrator has forgotten the spec that it accepted. */
    private static <T> @Nullable T latest(@Nullable T reported, @Nullable T known) {
        return reported == null ? known : reported;
    }
}

package dev.faultline.operator.status;

import dev.faultline.crds.Experiment;
import dev.faultline.crds.ExperimentStatus;
import dev.faultline.crds.Problem;
import dev.faultline.model.control.EndedRun;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.model.plan.CampaignCourse;
import dev.faultline.model.plan.Repetition;
import dev.faultline.model.plan.Trial;
import dev.faultline.model.status.RunVerdict;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How far a campaign has come, by the runs that have ended and the Experiments that exist. */
public final class CampaignState {
    private final CampaignCourse course;
    private final List<EndedRun> ended;
    private final Map<String, Experiment> experiments;
    private final List<Repetition> repetitions;

    /** Takes the Experiments by their folders. */
    public CampaignState(CampaignCourse course, List<EndedRun> ended, Map<String, Experiment> experiments) {
        this.course = course;
        this.ended = ended;
        this.experiments = experiments;
        Map<String, RunVerdict> verdicts = ended.stream().collect(Collectors.toMap(EndedRun::name, EndedRun::verdict));
        this.repetitions = course.after(name -> Optional.ofNullable(verdicts.get(name)));
    }

    /** The runs that should go on now. A run stays among them until it has ended, so a stale cache starts none too many. */
    public List<Trial> due() {
        return repetitions.stream()
                .flatMap(repetition -> repetition.next().stream())
                .limit(course.parallelism())
                .toList();
    }

    /** With {@code givesUp}, also those that cannot start, if no other could make room for them by ending. */
    public List<EndedRun> newlyEnded(boolean givesUp) {
        boolean abandons = givesUp && isStuck();
        return due().stream()
                .flatMap(trial -> experimentOf(trial).stream()
                        .flatMap(run -> abandons
                                ? Stream.of(EndedRuns.lost(
                                        trial.name(),
                                        "it did not start: "
                                                + EndedRuns.statusOf(run).message()))
                                : EndedRuns.of(trial.name(), run).stream()))
                .toList();
    }

    public CampaignState with(List<EndedRun> more) {
        return new CampaignState(
                course, Stream.concat(ended.stream(), more.stream()).toList(), experiments);
    }

    public Optional<Experiment> experimentOf(Trial trial) {
        return Optional.ofNullable(experiments.get(trial.name()));
    }

    /** Whether each run that is due has a problem, and has not started. */
    boolean isStuck() {
        return due().stream()
                .map(trial -> experimentOf(trial).map(EndedRuns::statusOf).orElse(ExperimentStatus.NONE))
                .allMatch(status -> status.problem() != null && status.phase().compareTo(Phase.Running) < 0);
    }

    /** Of the first run that has one. */
    Optional<Obstacle> obstacle() {
        return due().stream()
                .flatMap(trial ->
                        experimentOf(trial).map(EndedRuns::statusOf).filter(status -> status.problem() != null).stream()
                                .map(status -> new Obstacle(
                                        Problem.valueOf(Objects.requireNonNull(status.problem())),
                                        "run " + trial.name() + ": " + status.message())))
                .findFirst()
                .map(Obstacle::inACampaign);
    }

    CampaignCourse course() {
        return course;
    }

    List<EndedRun> ended() {
        return ended;
    }

    /** One for each repetition that has ended. */
    List<RunVerdict> verdicts() {
        return repetitions.stream()
                .filter(repetition -> repetition.next().isEmpty())
                .map(repetition -> repetition.standing().verdict())
                .toList();
    }
}

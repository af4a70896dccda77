package dev.faultline.operator.status;

import dev.faultline.crds.CampaignStatus;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.model.plan.Trial;
import dev.faultline.model.status.RunVerdict;
import dev.faultline.operator.status.Conditions.Verdict;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The status of a Campaign that follows from the previous one and from one visit. It changes only when a run does. */
public final class NextCampaignStatus {
    /** Enough for a cluster to add a node, and to pull an image. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final CampaignStatus previous;
    private final long generation;
    private final Conditions conditions;

    public NextCampaignStatus(CampaignStatus previous, long generation, Instant now) {
        this.previous = previous;
        this.generation = generation;
        this.conditions = Conditions.after(previous.conditions(), generation, now);
    }

    /** Whether no run could start for so long that those which wait count as failed. */
    public boolean hasLostPatience() {
        return conditions.previous().stream()
                .filter(condition -> "Ready".equals(condition.getType()) && "False".equals(condition.getStatus()))
                .anyMatch(ready -> Instant.parse(ready.getLastTransitionTime())
                        .plus(PATIENCE)
                        .isBefore(conditions.now()));
    }

    /** Nothing starts until the obstacle has gone. */
    public CampaignStatus blocked(Obstacle obstacle) {
        Verdict ready = Verdict.no(obstacle);
        return withSameRuns(obstacle.problem().name(), ready.message(), open(ready));
    }

    /** Only the generation moves, as kubectl wait ignores the conditions of an older one. */
    public CampaignStatus afterTheEnd() {
        return afterTheEnd(Optional.empty());
    }

    /** After a visit that threw. */
    public CampaignStatus afterError(Obstacle failure) {
        return previous.ended() ? afterTheEnd(Optional.of(failure)) : blocked(failure);
    }

    private CampaignStatus afterTheEnd(Optional<Obstacle> failure) {
        return withSameRuns(null, previous.message(), conditions.afterTheEnd("campaign", failure));
    }

    public CampaignStatus of(CampaignStatus.Snapshot snapshot, CampaignState state, boolean isSuspended) {
        List<Trial> due = state.due();
        List<RunVerdict> verdicts = state.verdicts();
        int failed = (int) verdicts.stream()
                .filter(verdict -> verdict != RunVerdict.Passed)
                .count();
        Optional<Obstacle> obstacle = isSuspended ? Optional.empty() : state.obstacle();
        Verdict shown;
        List<Condition> all;
        if (due.isEmpty()) {
            shown = passed(verdicts, failed);
            all = conditions.withoutFaults(
                    Verdict.ended("campaign"),
                    Verdict.yes("Completed", "every run has ended; faultline fetch copies them with their report"),
                    shown);
        } else {
            Verdict doing = isSuspended
                    ? Verdict.no("Suspended", "suspended; set spec.suspend to false to resume")
                    : Verdict.yes(
                            "Running",
                            "running " + state.course().title(due.getFirst())
                                    + (due.size() > 1 ? ", and " + (due.size() - 1) + " more" : ""));
            shown = obstacle.map(Verdict::no).orElse(doing);
            all = open(state.isStuck() ? shown : doing);
        }
        return new CampaignStatus(
                due.isEmpty() ? Phase.Succeeded : Phase.Running,
                generation,
                obstacle.map(found -> found.problem().name()).orElse(null),
                shown.message(),
                state.course().runs(),
                verdicts.size(),
                failed,
                state.ended(),
                snapshot,
                all);
    }

    private static Verdict passed(List<RunVerdict> verdicts, int failed) {
        String tally = failed + " of " + verdicts.size() + " did not pass; status.runs says why";
        if (verdicts.contains(RunVerdict.Violated)) {
            return Verdict.no("SafetyViolated", "safety was violated, and " + tally);
        }
        return failed == 0 ? Verdict.yes("Passed", "every run passed") : Verdict.no("RunsFailed", tally);
    }

    private CampaignStatus withSameRuns(@Nullable String problem, @Nullable String message, List<Condition> all) {
        return new CampaignStatus(
                previous.phase(),
                generation,
                problem,
                message,
                previous.total(),
                previous.finished(),
                previous.failed(),
                previous.runs(),
                previous.snapshot(),
                all);
    }

    private List<Condition> open(Verdict ready) {
        String message = "the campaign has not ended";
        return conditions.withoutFaults(ready, Verdict.no("NotEnded", message), Verdict.unknown("NotEnded", message));
    }
}

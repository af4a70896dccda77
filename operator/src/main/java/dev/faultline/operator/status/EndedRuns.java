package dev.faultline.operator.status;

import dev.faultline.crds.Experiment;
import dev.faultline.crds.ExperimentStatus;
import dev.faultline.crds.Problem;
import dev.faultline.model.control.EndedRun;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.model.status.RunVerdict;
import dev.faultline.model.status.Summary;
import dev.faultline.operator.desired.RunIdentity;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** What the status of an Experiment means to its Campaign. The verdict is the orchestrator's. */
public final class EndedRuns {
    /** A status has room for about a megabyte, and a thousand runs. */
    private static final int LONGEST_MESSAGE = 400;

    private EndedRuns() {}

    /** Empty while the run may still yield a result. */
    static Optional<EndedRun> of(String folder, Experiment run) {
        ExperimentStatus status = statusOf(run);
        String message = Objects.toString(status.message());
        ExperimentStatus.Result result = status.result();
        if (!status.ended()) {
            boolean isRefused = !status.accepted() && Problem.InvalidSpec.name().equals(status.problem());
            return isRefused ? Optional.of(lost(folder, message)) : Optional.empty();
        } else if (result == null) {
            return Optional.of(lost(folder, message));
        } else if (wasEdited(run)) {
            return Optional.of(lost(folder, "it or its schedule was edited, so it did not measure its combination"));
        }
        RunVerdict verdict = RunVerdict.of(
                Boolean.TRUE.equals(result.passed()),
                status.phase() == Phase.Failed,
                Summary.Safety.valueOf(Objects.toString(result.safety()).toUpperCase(Locale.ROOT)));
        return Optional.of(new EndedRun(
                folder, verdict, new RunIdentity(run).id(), verdict == RunVerdict.Passed ? null : shortened(message)));
    }

    public static EndedRun lost(String folder, String reason) {
        return new EndedRun(folder, RunVerdict.Lost, null, shortened(reason));
    }

    public static ExperimentStatus statusOf(Experiment run) {
        return Objects.requireNonNullElse(run.getStatus(), ExperimentStatus.NONE);
    }

    /** By the generations that the run had seen, and with a deleted schedule as an edit. */
    private static boolean wasEdited(Experiment run) {
        return run.getMetadata().getGeneration() > 1
                || (run.getSpec().faultSchedule() != null
                        && !Objects.equals(statusOf(run).observedScheduleGeneration(), 1L));
    }

    private static String shortened(String message) {
        return message.length() > LONGEST_MESSAGE ? message.substring(0, LONGEST_MESSAGE) + "..." : message;
    }
}

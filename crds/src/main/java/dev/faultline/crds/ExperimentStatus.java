package dev.faultline.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.faultline.model.control.RunState;
import dev.faultline.model.status.FaultStatus;
import dev.faultline.model.status.Summary;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code status} of an Experiment. A figure that is not known is absent, never zero or stale. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ExperimentStatus(
        @JsonPropertyDescription("Succeeded means that the run ended in order; the condition Passed has its verdict.")
        RunState.Phase phase,

        @JsonPropertyDescription("The generation of the spec that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("The generation of the FaultSchedule that this status describes.") @Nullable
        Long observedScheduleGeneration,

        @JsonPropertyDescription("What keeps the run from starting, or an edit from taking effect.") @Nullable
        String problem,

        @JsonPropertyDescription("The problem and its mend, or else what the run is doing.") @Nullable
        String message,

        @JsonPropertyDescription("The number of replicas, once the spec has been accepted.") @Nullable
        Integer replicas,

        @JsonPropertyDescription("What shapes the links.") @Nullable
        String networkEngine,

        @JsonPropertyDescription("The replica that a majority follows.") @Nullable
        Integer leader,

        @JsonPropertyDescription(
                "Over the last second while the run goes on, and over the whole run once it has ended.")
        @Nullable
        Figures figures,

        @JsonPropertyDescription("The names of the faults that are on now.") @Nullable
        String activeFaults,

        @JsonPropertyDescription("Each fault of the schedule; once the run has ended, as it was at the end.") @Nullable
        List<FaultStatus> faults,

        @JsonPropertyDescription("The verdict, once the run has ended. faultline fetch copies the whole result.")
        @Nullable
        Result result,

        @JsonPropertyDescription("Ready, FaultsApplied, Complete and Passed.") @Nullable
        List<Condition> conditions)
        implements RunStatus {

    /** An empty list is not stored, and a status must equal itself once it is read back. */
    public ExperimentStatus {
        faults = faults == null || faults.isEmpty() ? null : faults;
    }

    /** Before the operator's first visit. */
    public static final ExperimentStatus NONE = new ExperimentStatus(
            RunState.Phase.Pending, null, null, null, null, null, null, null, null, null, null, null, null);

    /** Whether the run has ended, which is final. */
    public boolean ended() {
        return phase == RunState.Phase.Succeeded || phase == RunState.Phase.Failed;
    }

    /** Whether an orchestrator has accepted the spec. From then on no other orchestrator takes its place. */
    public boolean accepted() {
        return replicas != null;
    }

    /** {@code status.figures}. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Figures(
            @JsonPropertyDescription("Seconds from time zero, the end of the warm-up.") @Nullable
            Long elapsedSeconds,

            @JsonPropertyDescription("Confirmations per second.") @Nullable
            Double throughput,

            @JsonPropertyDescription("The median latency, in milliseconds.") @Nullable
            Double p50Ms,

            @JsonPropertyDescription("The 99th percentile of latency, in milliseconds.") @Nullable
            Double p99Ms) {}

    /** {@code status.result}. Its fields mean what they mean in summary.json. */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Result(
            @JsonPropertyDescription("Safety held, and every objective was met.") @Nullable
            Boolean passed,

            @JsonPropertyDescription("held, violated, or unknown if the check could not finish.") @Nullable
            String safety,

            @JsonPropertyDescription("The faults went beyond what the algorithm promises to tolerate.") @Nullable
            Boolean assumptionsExceeded,

            @JsonPropertyDescription("The seed that the run had.") @Nullable
            Long seed,

            @JsonPropertyDescription("The requests after the warm-up.")
            Summary.@Nullable RequestCounts requests,

            @JsonPropertyDescription("The longest time with a request waiting and none confirmed, in milliseconds.")
            @Nullable
            Double longestStallMs,

            @JsonPropertyDescription("How often the leader changed.") @Nullable
            Integer leaderChanges,

            @JsonPropertyDescription("Each objective of the spec, and whether it was met.") @Nullable
            List<Summary.ObjectiveResult> objectives,

            @JsonPropertyDescription("What to know before trusting the figures.") @Nullable
            List<String> warnings) {}
}

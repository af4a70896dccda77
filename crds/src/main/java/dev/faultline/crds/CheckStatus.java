package dev.faultline.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.faultline.model.control.RunState;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code status} of a PerformanceCheck. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record CheckStatus(
        @JsonPropertyDescription("Succeeded means that the check ended in order; the condition Passed has its verdict.")
        RunState.Phase phase,

        @JsonPropertyDescription("The generation of the spec that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("What keeps the check from starting or from going on.") @Nullable
        String problem,

        @JsonPropertyDescription("The problem and its mend, or else what the check is doing or has found.") @Nullable
        String message,

        @JsonPropertyDescription("The runs searched so far.") @Nullable
        Integer runs,

        @JsonPropertyDescription("The anomalies among them.") @Nullable
        Integer anomalyCount,

        @JsonPropertyDescription("The findings, once the check has ended. faultline fetch copies the whole result.")
        @Nullable
        Result result,

        @JsonPropertyDescription("Ready, Complete and Passed.") @Nullable
        List<Condition> conditions)
        implements RunStatus {

    /** Before the operator's first visit. */
    public static final CheckStatus NONE =
            new CheckStatus(RunState.Phase.Pending, null, null, null, null, null, null, null);

    /** Whether the check has ended, which is final. */
    public boolean ended() {
        return phase == RunState.Phase.Succeeded || phase == RunState.Phase.Failed;
    }

    /** Whether a coordinator has accepted the spec. */
    public boolean accepted() {
        return phase != RunState.Phase.Pending;
    }

    /** {@code status.result}. Its fields mean what they mean in check.json. */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Result(
            @JsonPropertyDescription("The search was complete, and found no anomaly.") @Nullable
            Boolean passed,

            @JsonPropertyDescription("held, violated, or unknown if a check could not finish.") @Nullable
            String safety,

            @JsonPropertyDescription("The seed of the first run.") @Nullable
            Long seed,

            @JsonPropertyDescription("The lower quartile of the training runs, in milliseconds.") @Nullable
            Double q1Ms,

            @JsonPropertyDescription("Their upper quartile, in milliseconds.") @Nullable
            Double q3Ms,

            @JsonPropertyDescription("The bound above which a run is an anomaly, in milliseconds.") @Nullable
            Double maxMs,

            @JsonPropertyDescription("Those that were explained, the worst first.") @Nullable
            List<Anomaly> anomalies,

            @JsonPropertyDescription("What to know before trusting the verdict.") @Nullable
            List<String> warnings) {}

    /** One of those that were explained, with its critical event. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Anomaly(
            @JsonPropertyDescription("The seed of its run.") @Nullable
            Long seed,

            @JsonPropertyDescription("What made it an anomaly.") @Nullable
            String symptom,

            @JsonPropertyDescription("Its metric, in milliseconds.") @Nullable
            Double valueMs,

            @JsonPropertyDescription("The number of its critical event.") @Nullable
            Long step,

            @JsonPropertyDescription("The critical event.") @Nullable
            String event) {}
}

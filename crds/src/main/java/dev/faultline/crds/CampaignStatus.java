package dev.faultline.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.faultline.model.control.EndedRun;
import dev.faultline.model.control.RunState.Phase;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code status} of a Campaign. It is all that the operator needs to go on after a restart. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record CampaignStatus(
        @JsonPropertyDescription("Succeeded means that every run has ended; the condition Passed has the verdict.")
        Phase phase,

        @JsonPropertyDescription("The generation of the spec that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("What keeps the campaign, or one of its runs, from starting.") @Nullable
        String problem,

        @JsonPropertyDescription("The problem and its mend, or else what the campaign is doing.") @Nullable
        String message,

        @JsonPropertyDescription("Combinations times repetitions. A search for capacity counts as one.") @Nullable
        Integer total,

        @JsonPropertyDescription("How many of the total have ended.") @Nullable
        Integer finished,

        @JsonPropertyDescription("How many of those did not pass.") @Nullable
        Integer failed,

        @JsonPropertyDescription("The runs that have ended, in that order, with each run of a search.")
        List<EndedRun> runs,

        @JsonPropertyDescription("What the campaign runs, as it was at its start.") @Nullable
        Snapshot snapshot,

        @JsonPropertyDescription("Ready, Complete and Passed.") @Nullable
        List<Condition> conditions)
        implements RunStatus {

    /** Before the operator's first visit. */
    public static final CampaignStatus NONE =
            new CampaignStatus(Phase.Pending, null, null, null, null, null, null, List.of(), null, null);

    /** An empty list is not stored. */
    public CampaignStatus {
        runs = Objects.requireNonNullElse(runs, List.of());
    }

    /** Whether every run has ended, which is final. */
    public boolean ended() {
        return phase == Phase.Succeeded;
    }

    /** {@code status.snapshot}. */
    public record Snapshot(
            @JsonPropertyDescription("Of the combinations that give none.")
            long seed,

            @JsonPropertyDescription(
                    "The Campaign and its FaultSchedules, as JSON. Later edits of those change no run.")
            String resources,

            @JsonPropertyDescription("The chart's runs.image. An upgrade of the chart changes no run.")
            String image,

            @JsonPropertyDescription("The operator's proof that the image was the chart's.")
            String imageSeal) {}
}

package dev.faultline.model.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One fault of the schedule. It is {@code Active} only once every replica that it concerns has confirmed it. */
public record FaultStatus(
        @JsonPropertyDescription("As in the schedule.") String name,

        @JsonPropertyDescription("Active only once every replica that it concerns has confirmed it.")
        State state,

        @JsonPropertyDescription("The ids that its target stands for.")
        List<Integer> replicas,

        @JsonPropertyDescription("Why it waits, or why it failed.") @Nullable
        String message) {
    /** Spelled as users read them. */
    public enum State {
        Scheduled,
        Active,
        Lifted,
        Failed
    }
}

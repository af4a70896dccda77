package dev.faultline.model.status;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One fault of the schedule. It is {@code Active} only once every replica that it concerns has confirmed it. */
public record FaultStatus(
        String name,
        State state,
        List<Integer> replicas,
        @Nullable String message) {
    /** Spelled as users read them. */
    public enum State {
        Scheduled,
        Active,
        Lifted,
        Failed
    }
}

package dev.faultline.model.control;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.faultline.model.status.Progress;
import dev.faultline.model.status.Summary;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code GET /api/state} and {@code PUT /api/spec}.
 *
 * @param revision the last one seen
 * @param refusal why that revision was refused; the last good one stays in force
 * @param replicas known once a spec has been accepted
 * @param message why the run failed, whom it waits for, or what the kernel probe found
 * @param summary present once the result is on disk; it is sent without the lists that grow with the run's length
 */
public record RunState(
        Phase phase,
        @Nullable String revision,
        @Nullable String refusal,
        @Nullable Integer replicas,
        @Nullable String networkEngine,
        @Nullable String message,
        @Nullable Progress progress,

        @JsonIgnoreProperties({"timeline", "faults", "links"}) @Nullable
        Summary summary) {

    /** Spelled as users read them. {@code Succeeded} means that the run ended in order, whatever its verdict. */
    public enum Phase {
        Pending,
        Starting,
        Running,
        Succeeded,
        Failed
    }
}

package dev.faultline.model.plan;

import java.time.Duration;
import java.util.Optional;

/**
 * One direction of a link.
 *
 * @param jitter the standard deviation of the delay
 * @param loss the share of packets lost, from 0 to 1
 * @param bitsPerSecond empty for no limit
 */
public record Link(
        Duration latency, Duration jitter, Distribution distribution, double loss, Optional<Long> bitsPerSecond) {
    public static final Link PLAIN = new Link(Duration.ZERO, Duration.ZERO, Distribution.NORMAL, 0, Optional.empty());

    /** The shape of the jitter. */
    public enum Distribution {
        NORMAL,
        UNIFORM,
        PARETO
    }
}

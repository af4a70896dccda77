package dev.faultline.model.plan;

import java.time.Duration;
import java.util.Optional;

/** A checked entry of a FaultSchedule. */
public record Fault(
        String name,
        Start start,
        Optional<Duration> duration,
        Optional<Duration> every,
        Optional<Duration> until,
        Target target,
        Effect effect) {

    /** When a fault first fires. */
    public sealed interface Start {}

    /** {@code at: start}. */
    public record BeforeWarmup() implements Start {}

    /** No {@code at}: at time zero, or when a later edit adds the fault. */
    public record AtOnce() implements Start {}

    public record At(Duration time) implements Start {}
}

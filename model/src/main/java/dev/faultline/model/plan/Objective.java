package dev.faultline.model.plan;

import java.time.Duration;

/** A limit on one of a run's figures. */
public sealed interface Objective {
    record P50(Duration limit) implements Objective {}

    record P99(Duration limit) implements Objective {}

    record LongestStall(Duration limit) implements Objective {}

    /** Limits the recovery from every fault. */
    record Recovery(Duration limit) implements Objective {}

    record LeaderChanges(int limit) implements Objective {}

    /** A floor, in requests a second. */
    record Throughput(double floor) implements Objective {}
}

package dev.faultline.model.planning;

import java.time.Duration;

/** The largest and smallest values that a resource may hold. {@code docs/limits.md} lists them. */
public final class Limits {
    public static final int REPLICAS = 128;
    public static final int REGIONS = 16;
    public static final int FAULTS = 10_000;
    public static final int STAGES = 10_000;
    public static final int FAULT_NAME_LENGTH = 253;
    public static final int SYMBOL_LENGTH = 1024;
    public static final int CAMPAIGN_RUNS = 10_000;
    public static final int CLUSTER_CAMPAIGN_RUNS = 1_000;
    public static final int CLUSTER_CAMPAIGN_BYTES = 64 << 10;
    public static final int PARALLELISM = 256;
    public static final int CHECK_RUNS = 1_000_000;
    /** Quartiles need four values. */
    public static final int FEWEST_TRAINING_RUNS = 4;

    public static final int TRAINING_RUNS = 10_000;
    public static final int EXPLAINED = 20;
    public static final int CLIENTS = 1_000_000;
    public static final int GENERATORS = 16;
    public static final int PAYLOAD_BYTES = 1 << 20;
    public static final double LOWEST_RATE = 0.001;
    public static final double HIGHEST_RATE = 10_000_000;
    public static final double BURST = 1_000_000;
    public static final double SLOWDOWN = 10_000;
    public static final double CLOCK_RATE = 1_000;
    public static final Duration SHORTEST_PERIOD = Duration.ofMillis(10);

    private Limits() {}
}

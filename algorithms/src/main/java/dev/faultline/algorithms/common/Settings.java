package dev.faultline.algorithms.common;

import dev.faultline.api.Context;
import dev.faultline.api.Parameter;
import dev.faultline.api.Parameters;
import java.time.Duration;

/** The parameters that algorithms share, and what follows from them. A provider lists those that it uses. */
public record Settings(
        Quorums quorums,
        Duration leaderTimeout,
        boolean skipSilentLeaders,
        int maxBatchBytes,
        int pipeline,
        int checkpointPeriod) {
    public static final Parameter.Time LEADER_TIMEOUT = new Parameter.Time(
            "leaderTimeout", Duration.ofSeconds(1), "how long a leader may stall before it is replaced; doubles");
    public static final Parameter.Flag SKIP_SILENT_LEADERS = new Parameter.Flag(
            "skipSilentLeaders", true, "pass over leaders that are out of reach, instead of waiting for each");
    public static final Parameter.Count MAX_BATCH_BYTES = new Parameter.Count(
            "maxBatchBytes", 256 << 10, 1, 4 << 20, "the most request bytes in a batch; nobody waits to fill one");
    public static final Parameter.Count PIPELINE =
            new Parameter.Count("pipeline", 64, 1, 4096, "the most batches that are proposed and not yet executed");
    public static final Parameter.Count CHECKPOINT_PERIOD =
            new Parameter.Count("checkpointPeriod", 256, 1, 4096, "decisions from one checkpoint to the next");

    public static Settings of(Context<?> context) {
        Parameters given = context.parameters();
        return new Settings(
                new Quorums(context.replicas(), context.tolerated()),
                given.get(LEADER_TIMEOUT),
                given.get(SKIP_SILENT_LEADERS),
                given.get(MAX_BATCH_BYTES),
                given.get(PIPELINE),
                given.get(CHECKPOINT_PERIOD));
    }

    public int primaryOf(long view) {
        return Math.floorMod(view, quorums.replicas());
    }

    /** How far proposals may run ahead of the stable checkpoint: two periods, so that nobody waits for the next. */
    public int window() {
        return 2 * checkpointPeriod;
    }

    /** The period of heartbeats and of retries: a tenth of the timeout, from 1 ms to 100 ms. */
    public Duration tick() {
        return Duration.ofNanos(Math.clamp(leaderTimeout.toNanos() / 10, 1_000_000, 100_000_000));
    }

    /** The papers' liveness rests on a timeout that outgrows any view change, so the limit only keeps it from overflowing. */
    public BackOff newViewTimeout() {
        return new BackOff(leaderTimeout, leaderTimeout.plusDays(1));
    }

    /** For an answer that may be lost, or merely large and on a slow link. */
    public BackOff newFetchTimeout(int ticks) {
        return new BackOff(tick().multipliedBy(ticks), Duration.ofSeconds(4));
    }
}

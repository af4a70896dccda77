package dev.faultline.algorithms.raft;

import dev.faultline.algorithms.common.Quorums;
import dev.faultline.api.Context;
import dev.faultline.api.Parameter;
import dev.faultline.api.Parameters;
import java.time.Duration;
import java.util.List;

/** The parameters of one run, and what follows from them. */
record Settings(
        int majority,
        Duration leaderTimeout,
        boolean preVote,
        boolean checkQuorum,
        int maxBatchBytes,
        int pipeline,
        int checkpointPeriod) {

    private static final Parameter.Time LEADER_TIMEOUT = new Parameter.Time(
            "leaderTimeout",
            Duration.ofSeconds(1),
            "the shortest election timeout; each is drawn from one to two times this");
    private static final Parameter.Flag PRE_VOTE =
            new Parameter.Flag("preVote", true, "raise the term only once a majority would vote");
    private static final Parameter.Flag CHECK_QUORUM =
            new Parameter.Flag("checkQuorum", true, "a leader that hears no majority for leaderTimeout steps down");
    private static final Parameter.Count MAX_BATCH_BYTES = new Parameter.Count(
            "maxBatchBytes",
            256 << 10,
            1,
            4 << 20,
            "the most request bytes in a batch; the leader never waits to fill one");
    private static final Parameter.Count PIPELINE =
            new Parameter.Count("pipeline", 64, 1, 4096, "the most batches that are proposed and not yet executed");
    private static final Parameter.Count CHECKPOINT_PERIOD =
            new Parameter.Count("checkpointPeriod", 256, 1, 4096, "batches from one snapshot to the next");

    static final List<Parameter<?>> PARAMETERS =
            List.of(LEADER_TIMEOUT, PRE_VOTE, CHECK_QUORUM, MAX_BATCH_BYTES, PIPELINE, CHECKPOINT_PERIOD);

    static Settings of(Context<?> context) {
        Parameters given = context.parameters();
        return new Settings(
                new Quorums(context.replicas(), context.tolerated()).majority(),
                given.get(LEADER_TIMEOUT),
                given.get(PRE_VOTE),
                given.get(CHECK_QUORUM),
                given.get(MAX_BATCH_BYTES),
                given.get(PIPELINE),
                given.get(CHECKPOINT_PERIOD));
    }

    /** The period of heartbeats and of retries: a tenth of the timeout, from 1 ms to 100 ms. */
    Duration tick() {
        return Duration.ofNanos(Math.clamp(leaderTimeout.toNanos() / 10, 1_000_000, 100_000_000));
    }
}

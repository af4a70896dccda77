package dev.faultline.algorithms.raft;

import dev.faultline.algorithms.common.Settings;
import dev.faultline.api.Context;
import dev.faultline.api.Parameter;
import dev.faultline.api.Parameters;
import java.time.Duration;
import java.util.List;

/** The parameters of one run, and what follows from them. */
record RaftSettings(
        int majority,
        Duration leaderTimeout,
        Duration tick,
        boolean preVote,
        boolean checkQuorum,
        int maxBatchBytes,
        int pipeline,
        int checkpointPeriod) {

    private static final Parameter.Time LEADER_TIMEOUT = new Parameter.Time(
            Settings.LEADER_TIMEOUT.name(),
            Settings.LEADER_TIMEOUT.defaultValue(),
            "the shortest election timeout; each is drawn from one to two times this");
    private static final Parameter.Flag PRE_VOTE =
            new Parameter.Flag("preVote", true, "raise the term only once a majority would vote");
    private static final Parameter.Flag CHECK_QUORUM =
            new Parameter.Flag("checkQuorum", true, "a leader that hears no majority for leaderTimeout steps down");

    static final List<Parameter<?>> PARAMETERS = List.of(
            LEADER_TIMEOUT,
            PRE_VOTE,
            CHECK_QUORUM,
            Settings.MAX_BATCH_BYTES,
            Settings.PIPELINE,
            Settings.CHECKPOINT_PERIOD);

    static RaftSettings of(Context<?> context) {
        Parameters given = context.parameters();
        Settings shared = Settings.of(context);
        return new RaftSettings(
                shared.quorums().majority(),
                shared.leaderTimeout(),
                shared.tick(),
                given.get(PRE_VOTE),
                given.get(CHECK_QUORUM),
                shared.maxBatchBytes(),
                shared.pipeline(),
                shared.checkpointPeriod());
    }
}

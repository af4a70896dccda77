package dev.faultline.model.status;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run at one moment.
 *
 * @param elapsedMs from time zero, so negative in the warm-up
 * @param leader null while no majority agrees on one
 * @param throughput confirmations per second, over the last whole second; null before the first
 * @param p50Ms of those confirmations; null if there were none
 */
public record Progress(
        Stage stage,
        long elapsedMs,
        @Nullable Integer leader,
        @Nullable Double throughput,
        @Nullable Double p50Ms,
        @Nullable Double p99Ms,
        List<FaultStatus> faults) {

    /** In the order in which a run passes them. */
    public enum Stage {
        /** Waiting for the replicas to start; time zero is not yet known. */
        STARTING,
        WARMING_UP,
        MEASURING,
        DRAINING,
        /** Waiting for the replicas' last evidence. */
        COLLECTING,
        ENDED
    }
}

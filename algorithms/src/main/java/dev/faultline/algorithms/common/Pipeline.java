package dev.faultline.algorithms.common;

import dev.faultline.api.Context;
import dev.faultline.api.Timer;
import java.time.Duration;

/**
 * Decides when the primary may propose. Until the pipeline is half full that is at once. From there on, proposals are
 * spread evenly over the time that a commit takes: sent in a burst, they would leave later requests waiting a whole
 * round trip for a free place.
 */
public final class Pipeline {
    private final Context<?> context;
    private final int depth;
    private final Timer pause;
    private long lastProposedAt;
    private long commitNanos;
    private long timedPosition;
    private long timedSince;

    public Pipeline(Context<?> context, int depth, Runnable onRoom) {
        this.context = context;
        this.depth = depth;
        pause = context.timer("pipeline", onRoom);
    }

    public boolean admits(long inFlight) {
        if (inFlight >= depth) {
            return false;
        }
        long wait = inFlight <= depth / 2 ? 0 : commitNanos / depth - (context.nanoTime() - lastProposedAt);
        if (wait > 0) {
            pause.start(Duration.ofNanos(wait));
        }
        return wait <= 0;
    }

    public void onProposed(long position) {
        lastProposedAt = context.nanoTime();
        if (timedPosition == 0) {
            timedPosition = position;
            timedSince = lastProposedAt;
        }
    }

    public void onExecuted(long position) {
        if (timedPosition != 0 && position >= timedPosition) {
            commitNanos = context.nanoTime() - timedSince;
            timedPosition = 0;
        }
    }

    public void reset() {
        commitNanos = 0;
        timedPosition = 0;
    }
}

package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.common.BackOff;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.api.BroadcastContext;
import java.time.Duration;
import java.util.stream.LongStream;

/**
 * Asks for a view change when the oldest request stalls, or when a new view executes nothing in time. The primary watches
 * too: with f replicas down, f+1 requests need its own.
 */
final class LeaderWatch {
    private final BroadcastContext<?> context;
    private final Settings settings;
    private final BackOff timeout;
    private final Views views;
    private final ViewRequests requests;
    private final Peers peers;
    private long inViewSince;

    LeaderWatch(
            BroadcastContext<?> context,
            Settings settings,
            BackOff timeout,
            Views views,
            ViewRequests requests,
            Peers peers) {
        this.context = context;
        this.settings = settings;
        this.timeout = timeout;
        this.views = views;
        this.requests = requests;
        this.peers = peers;
        inViewSince = context.nanoTime();
    }

    void onMoved() {
        timeout.increase();
        inViewSince = context.nanoTime();
    }

    /** Returns how soon to check again. */
    Duration check(boolean viewIsSettled) {
        long waited = context.nanoTime() - inViewSince;
        if (viewIsSettled) {
            long stalled = context.requests().stalledFor().toNanos();
            waited = Math.min(waited, stalled);
            if (stalled <= settings.leaderTimeout().toNanos() / 2) {
                timeout.reset();
                requests.dismiss();
            }
        }
        long left = timeout.nanos() - waited;
        if (left <= 0) {
            requests.request(nextView());
            return settings.tick();
        }
        return Duration.ofNanos(Math.min(left, settings.tick().toNanos()));
    }

    /** Waiting for each of f dead primaries in turn would take 2^f timeouts. */
    private long nextView() {
        long next = views.current() + 1;
        if (!settings.skipSilentLeaders() || !peers.hearsMajority()) {
            return next;
        }
        return LongStream.range(next, next + context.replicas())
                .filter(view -> peers.couldLead(settings.primaryOf(view)))
                .findFirst()
                .orElse(next);
    }
}

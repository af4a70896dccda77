package dev.faultline.algorithms.chain;

import dev.faultline.algorithms.common.BackOff;
import dev.faultline.api.Context;
import dev.faultline.api.Timer;
import java.time.Duration;
import java.util.stream.LongStream;

/** Measures how long a round has kept requests waiting. It stands still while none waits. */
final class RoundTimer {
    private static final int REMEMBERED_ROUNDS = 8;

    private final Context<?> context;
    private final Timer timer;
    private final BackOff timeout;

    /** How long the last rounds took to be certified. */
    private final long[] roundNanos = new long[REMEMBERED_ROUNDS];

    private int oldest;
    private boolean started;
    private long startedAt;
    private int failures;

    /** Since the last failed view or commit. A late certificate may have started another round since. */
    private boolean expired;

    RoundTimer(Context<?> context, BackOff timeout, Runnable onExpiry) {
        this.context = context;
        this.timeout = timeout;
        timer = context.timer("round", () -> {
            expired = true;
            onExpiry.run();
        });
    }

    void runIf(boolean requestsWait) {
        if (!requestsWait) {
            stop();
        } else if (!started) {
            started = true;
            startedAt = context.nanoTime();
            timer.start(Duration.ofNanos(timeout.nanos()));
        }
    }

    void onNewRound(boolean lastWasCertified) {
        if (started && lastWasCertified) {
            roundNanos[oldest] = context.nanoTime() - startedAt;
            oldest = (oldest + 1) % REMEMBERED_ROUNDS;
        }
        stop();
    }

    /**
     * Faulty leaders explain f failures in a row. Only one more shows that the timeout is too short, and a view that
     * was given up early shows nothing.
     */
    void onFailedView() {
        boolean waited = expired || (started && context.nanoTime() - startedAt >= timeout.nanos() / 2);
        expired = false;
        if (waited && ++failures > context.tolerated()) {
            failures = 0;
            timeout.increase();
        }
    }

    /** Takes back the doublings that recent rounds did not need. On slow links a full reset would only fail again. */
    void onCommit() {
        failures = 0;
        expired = false;
        long needed =
                Math.min(timeout.nanos(), 2 * LongStream.of(roundNanos).max().orElseThrow());
        timeout.reset();
        while (timeout.nanos() < needed) {
            timeout.increase();
        }
    }

    private void stop() {
        started = false;
        timer.stop();
    }
}

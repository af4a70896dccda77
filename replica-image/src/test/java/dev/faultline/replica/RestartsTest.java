package dev.faultline.replica;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RestartsTest {
    private static final long MILLIS = 1_000_000;
    private final Restarts restarts = new Restarts();

    @Test
    void waitsLongerAfterEachQuickExitUpToFiveSecondsAndAfreshAfterALongLife() {
        long now = 0;
        for (long delay : new long[] {100, 200, 400, 800, 1600, 3200, 5000, 5000}) {
            now = liveThenWait(now, 1, delay);
        }
        liveThenWait(now, 10_000, 100);
        assertThat(restarts.hopeless()).isFalse();
    }

    @Test
    void givesUpOnlyAfterThreeStartsInARowHaveFailed() {
        failToStart(2);
        restarts.started(0);
        failToStart(2);
        assertThat(restarts.hopeless()).isFalse();

        failToStart(1);
        assertThat(restarts.hopeless()).isTrue();
    }

    private void failToStart(int times) {
        for (int i = 0; i < times; i++) {
            restarts.launched();
            restarts.exited(0);
        }
    }

    private long liveThenWait(long start, long lifeMillis, long delayMillis) {
        restarts.launched();
        restarts.started(start);
        restarts.exited(start + lifeMillis * MILLIS);
        long due = start + (lifeMillis + delayMillis) * MILLIS;
        assertThat(restarts.mayStart(due - 1)).isFalse();
        assertThat(restarts.mayStart(due)).isTrue();
        return due;
    }
}

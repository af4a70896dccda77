package dev.faultline.core.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.api.Bundle;
import dev.faultline.api.Bytes;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RequestPoolTest {
    private long now;
    private final RequestPool pool = new RequestPool(() -> now);

    private static Bundle bundle(long sequence, Bytes requests) {
        return new Bundle(0, sequence, 0, requests);
    }

    private void add(int count) {
        for (int sequence = 0; sequence < count; sequence++) {
            pool.add(bundle(sequence, Bytes.wrap(new byte[100])));
            now += 10;
        }
    }

    private List<Long> take(int maxBytes) {
        return pool.take(maxBytes).bundles().stream().map(Bundle::sequence).toList();
    }

    @Test
    void takesTheOldestThatFitAndAtLeastOne() {
        add(5);

        assertThat(take(250)).containsExactly(0L, 1L);
        assertThat(take(1)).containsExactly(2L);
        assertThat(take(200)).containsExactly(3L, 4L);
        assertThat(pool.anyToTake()).isFalse();
        assertThat(pool.anyWaiting()).isTrue();
    }

    @Test
    void whatIsPutBackComesFirstUnlessItWasExecuted() {
        add(4);
        take(300);
        pool.remove(bundle(1, Bytes.EMPTY));
        pool.putBack();

        assertThat(take(1000)).containsExactly(0L, 2L, 3L);
    }

    @Test
    void aRetryDoesNotResetTheWait() {
        add(2);
        take(100);

        assertThat(pool.add(bundle(0, Bytes.EMPTY))).isFalse();
        assertThat(pool.stalledFor()).hasNanos(20);
    }

    @Test
    void aCutOffReplicaKeepsAWholeWindowAndNoMoreThanTwo() {
        Bytes mebibyte = Bytes.wrap(new byte[1 << 20]);
        LongStream.range(0, 500).forEach(sequence -> pool.add(bundle(sequence, mebibyte)));

        assertThat(take(Integer.MAX_VALUE)).hasSizeBetween(33, 64).endsWith(499L);
    }
}

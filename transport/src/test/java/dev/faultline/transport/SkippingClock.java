package dev.faultline.transport;

import dev.faultline.core.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Real time that a test can skip ahead in. A sleeping loop notices at its next turn. */
final class SkippingClock implements Clock {
    private final AtomicLong skipped = new AtomicLong();

    void skip(Duration time) {
        skipped.addAndGet(time.toNanos());
    }

    @Override
    public long nanoTime() {
        return TestNode.CLOCK.nanoTime() + skipped.get();
    }
}

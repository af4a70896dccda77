package dev.faultline.transport;

import dev.faultline.core.Clock;
import dev.faultline.core.Node;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Rings at a deadline, from a thread of its own, because a selector's timeout counts whole milliseconds. */
final class Alarm implements AutoCloseable {
    /** Linux lets a sleep run this much longer than was asked, so the thread asks for that much less. */
    private static final long TIMER_SLACK_NANOS = 50_000;

    private final Clock clock;
    private final Runnable ring;
    private final AtomicLong deadline = new AtomicLong(Node.NEVER);
    private final Thread thread;

    Alarm(String name, Clock clock, Runnable ring) {
        this.clock = clock;
        this.ring = ring;
        thread = Thread.ofPlatform().name(name).daemon().start(this::watch);
    }

    /** Replaces the deadline. A later one costs no wake-up: the thread sees it when the earlier one passes. */
    void set(long time) {
        if (time < deadline.getAndSet(time)) {
            LockSupport.unpark(thread);
        }
    }

    private void watch() {
        while (!Thread.currentThread().isInterrupted()) {
            long time = deadline.get();
            long left = time - clock.nanoTime();
            if (time == Node.NEVER) {
                LockSupport.park();
            } else if (left > 0) {
                LockSupport.parkNanos(Math.max(1, left - TIMER_SLACK_NANOS));
            } else if (deadline.compareAndSet(time, Node.NEVER)) {
                ring.run();
            }
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}

package dev.faultline.core.host;

import dev.faultline.api.Timer;
import dev.faultline.core.Clock;
import dev.faultline.core.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A protocol's timers. There are few, so each turn looks at all. */
final class Timers {
    private final class OneShot implements Timer {
        final String name;
        final Runnable onExpiry;
        long deadline = Node.NEVER;

        OneShot(String name, Runnable onExpiry) {
            this.name = name;
            this.onExpiry = onExpiry;
        }

        @Override
        public void start(Duration delay) {
            deadline = clock.nanoTime() + (delay.compareTo(LONGEST) < 0 ? delay : LONGEST).toNanos();
        }

        @Override
        public void stop() {
            deadline = Node.NEVER;
        }

        @Override
        public boolean isRunning() {
            return deadline != Node.NEVER;
        }
    }

    /** A timeout that keeps doubling must not overflow. */
    private static final Duration LONGEST = Duration.ofDays(10_000);

    private final Clock clock;
    private final List<OneShot> timers = new ArrayList<>();

    Timers(Clock clock) {
        this.clock = clock;
    }

    Timer create(String name, Runnable onExpiry) {
        var timer = new OneShot(name, onExpiry);
        timers.add(timer);
        return timer;
    }

    /** Hands over the name and the handler of each timer that is due, once each, in the order of their creation. */
    void expire(BiConsumer<String, Runnable> handler) {
        long now = clock.nanoTime();
        for (int i = 0, count = timers.size(); i < count; i++) {
            OneShot timer = timers.get(i);
            if (timer.deadline <= now) {
                timer.stop();
                handler.accept(timer.name, timer.onExpiry);
            }
        }
    }

    long nextDeadline() {
        long next = Node.NEVER;
        for (OneShot timer : timers) {
            next = Math.min(next, timer.deadline);
        }
        return next;
    }
}

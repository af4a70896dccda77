package dev.faultline.simulator;

import dev.faultline.core.Clock;
import dev.faultline.core.Node;
import java.util.PriorityQueue;
import java.util.Queue;

/** Virtual time, and what is to happen in it. Events at one time run in the order in which they were added. */
final class Agenda implements Clock {
    private record Event(long time, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }

    /** Runs an action at the earliest time asked for. The action asks again for any later one that it still needs. */
    final class Alarm {
        private final Runnable action;
        private long armedFor = Node.NEVER;

        private Alarm(Runnable action) {
            this.action = action;
        }

        void ringBy(long deadline) {
            long time = Math.max(deadline, now);
            if (time < armedFor) {
                armedFor = time;
                at(time, () -> {
                    if (armedFor == time) {
                        armedFor = Node.NEVER;
                        action.run();
                    }
                });
            }
        }
    }

    private final Queue<Event> events = new PriorityQueue<>();
    private long now;
    private long added;

    @Override
    public long nanoTime() {
        return now;
    }

    Alarm alarm(Runnable action) {
        return new Alarm(action);
    }

    void at(long time, Runnable action) {
        events.add(new Event(time, added++, action));
    }

    /** Runs the next event, if there is one by this time; otherwise moves to that time and returns false. */
    boolean stepUntil(long limit) {
        Event next = events.peek();
        if (next == null || next.time() > limit) {
            now = limit;
            return false;
        }
        events.remove();
        now = next.time();
        next.action().run();
        return true;
    }
}

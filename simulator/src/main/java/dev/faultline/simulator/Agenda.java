package dev.faultline.simulator;

import dev.faultline.core.Clock;
import dev.faultline.core.Node;
import java.util.ArrayDeque;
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
        private final Runnable ring = this::ringIfDue;
        private long armedFor = Node.NEVER;
        private long lastAhead = Node.NEVER;

        private Alarm(Runnable action) {
            this.action = action;
        }

        void ringBy(long deadline) {
            long time = Math.max(deadline, now);
            if (time < armedFor) {
                armedFor = time;
                // Most turns end by asking for the same timer as the turn before, whose event still waits.
                if (time == now || time != lastAhead) {
                    at(time, ring);
                }
                if (time > now) {
                    lastAhead = time;
                }
            }
        }

        private void ringIfDue() {
            if (armedFor == now) {
                armedFor = Node.NEVER;
                action.run();
            }
        }
    }

    private final Queue<Event> events = new PriorityQueue<>();

    /** What was added for the present moment. It needs no sorting, and it follows what was added earlier. */
    private final Queue<Runnable> immediate = new ArrayDeque<>();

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
        if (time == now) {
            immediate.add(action);
        } else {
            events.add(new Event(time, added++, action));
        }
    }

    /** Runs the next event, if there is one by this time; otherwise moves to that time and returns false. */
    boolean stepUntil(long limit) {
        Event next = events.peek();
        if (!immediate.isEmpty() && (next == null || next.time() > now)) {
            immediate.remove().run();
            return true;
        }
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

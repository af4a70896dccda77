package dev.faultline.simulator;

import dev.faultline.core.Clock;
import dev.faultline.core.Node;
import java.util.ArrayDeque;
import java.util.Queue;

/** Virtual time, and what is to happen in it. Events at one time run in the order in which they were added. */
final class Agenda implements Clock {
    /** Runs an action at the earliest time asked for. The action asks again for any later one that it still needs. */
    final class Alarm {
        private final Runnable action;
        private final Runnable ring = this::ringIfDue;
        private final Runnable endOfWait = this::endWait;
        private long armedFor = Node.NEVER;

        /** The time of this alarm's one event that waits, if there is one. */
        private long waitingAt = Node.NEVER;

        private Alarm(Runnable action) {
            this.action = action;
        }

        void ringBy(long deadline) {
            long time = Math.max(deadline, now);
            if (time < armedFor) {
                armedFor = time;
                if (time == now) {
                    immediate.add(ring);
                } else {
                    awaitArmed();
                }
            }
        }

        /** Most turns put a timer off. An earlier event then stands in for the later, so the queue stays short. */
        private void awaitArmed() {
            if (armedFor < waitingAt) {
                if (waitingAt != Node.NEVER) {
                    later.remove(waitingAt, endOfWait);
                }
                waitingAt = armedFor;
                later.add(armedFor, endOfWait);
            }
        }

        private void endWait() {
            waitingAt = Node.NEVER;
            ringIfDue();
        }

        private void ringIfDue() {
            if (armedFor == now) {
                armedFor = Node.NEVER;
                action.run();
            } else if (armedFor != Node.NEVER) {
                awaitArmed();
            }
        }
    }

    private final TimeQueue later = new TimeQueue();

    /** What was added for the present moment. It needs no sorting, and it follows what was added earlier. */
    private final Queue<Runnable> immediate = new ArrayDeque<>();

    private long now;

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
            later.add(time, action);
        }
    }

    /** Runs the next event, if there is one by this time; otherwise moves to that time and returns false. */
    boolean stepUntil(long limit) {
        long next = later.firstTime();
        if (next > now && !immediate.isEmpty()) {
            immediate.remove().run();
            return true;
        }
        if (next > limit) {
            now = limit;
            return false;
        }
        now = next;
        later.removeFirst().run();
        return true;
    }
}

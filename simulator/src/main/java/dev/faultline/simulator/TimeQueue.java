package dev.faultline.simulator;

import dev.faultline.core.Node;
import java.util.Arrays;

/**
 * Actions by time, and at one time in the order in which they were added.
 *
 * <p>It is a sorted array with the first action at its end, not a heap. It holds a few timers for each node and no
 * messages, and most actions are due within microseconds, so they move few others.
 */
final class TimeQueue {
    /** The search takes steps of so many places first. */
    private static final int STRIDE = 16;

    private long[] times = new long[16];
    private Runnable[] actions = new Runnable[times.length];
    private int size;

    /** {@link Node#NEVER} if there is none. */
    long firstTime() {
        return size == 0 ? Node.NEVER : times[size - 1];
    }

    Runnable removeFirst() {
        return actions[--size];
    }

    void add(long time, Runnable action) {
        if (size == times.length) {
            times = Arrays.copyOf(times, 2 * size);
            actions = Arrays.copyOf(actions, 2 * size);
        }
        int place = placeOf(time);
        if (place < size) {
            System.arraycopy(times, place, times, place + 1, size - place);
            System.arraycopy(actions, place, actions, place + 1, size - place);
        }
        times[place] = time;
        actions[place] = action;
        size++;
    }

    /** The action must wait for this time. */
    void remove(long time, Runnable action) {
        int place = placeOf(time);
        while (!action.equals(actions[place])) {
            place++;
        }
        size--;
        System.arraycopy(times, place + 1, times, place, size - place);
        System.arraycopy(actions, place + 1, actions, place, size - place);
    }

    /** The number of actions that come after this time. */
    private int placeOf(long time) {
        int place = size;
        while (place > STRIDE && times[place - STRIDE] <= time) {
            place -= STRIDE;
        }
        while (place > 0 && times[place - 1] <= time) {
            place--;
        }
        return place;
    }
}

package dev.faultline.clients.load;

import java.util.ArrayDeque;
import java.util.Deque;

/** A fixed number of clients: the next request of each is due once it has its reply and has thought. */
public final class ClosedLoop implements Arrivals {
    private static final class Group {
        final long due;
        int left;

        Group(long due, int left) {
            this.due = due;
            this.left = left;
        }
    }

    private final Deque<Group> groups = new ArrayDeque<>();

    public ClosedLoop(int concurrency, long start) {
        groups.add(new Group(start, concurrency));
    }

    @Override
    public long next() {
        return groups.isEmpty() ? NEVER : groups.getFirst().due;
    }

    @Override
    public void advance() {
        if (--groups.getFirst().left == 0) {
            groups.removeFirst();
        }
    }

    @Override
    public void onReady(int clients, long time) {
        groups.addLast(new Group(time, clients));
    }
}

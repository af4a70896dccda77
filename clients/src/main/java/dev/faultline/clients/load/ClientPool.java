package dev.faultline.clients.load;

import dev.faultline.api.ClientEmulator;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.IntFunction;

/** The emulated clients. One is created whenever all others are busy or thinking, up to a limit. */
final class ClientPool {
    private record Thinker(long until, long order, ClientEmulator client) {}

    private final IntFunction<ClientEmulator> source;
    private final int limit;
    private final Deque<ClientEmulator> idle = new ArrayDeque<>();
    private final Queue<Thinker> thinking =
            new PriorityQueue<>(Comparator.comparingLong(Thinker::until).thenComparingLong(Thinker::order));
    private int created;
    private long thoughts;

    ClientPool(IntFunction<ClientEmulator> source, int limit) {
        this.source = source;
        this.limit = limit;
    }

    boolean anyFree() {
        return !idle.isEmpty() || created < limit;
    }

    ClientEmulator acquire() {
        return idle.isEmpty() ? source.apply(created++) : idle.removeFirst();
    }

    /** Takes back a client that has its reply, and returns whether it is free at once. */
    boolean release(ClientEmulator client, long now) {
        Duration pause = client.thinkTime();
        if (pause.isPositive()) {
            thinking.add(new Thinker(now + pause.toNanos(), thoughts++, client));
            return false;
        }
        idle.addLast(client);
        return true;
    }

    long nextWaking() {
        return thinking.isEmpty() ? Arrivals.NEVER : thinking.element().until();
    }

    void wakeNext() {
        idle.addLast(thinking.remove().client());
    }
}

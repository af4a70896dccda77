package dev.faultline.clients.load;

import dev.faultline.api.ClientEmulator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntFunction;

/** The emulated clients. One is created whenever all others have a request outstanding, up to a limit. */
final class ClientPool {
    private final IntFunction<ClientEmulator> source;
    private final int limit;
    private final Deque<ClientEmulator> idle = new ArrayDeque<>();
    private int created;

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

    void release(ClientEmulator client) {
        idle.addLast(client);
    }
}

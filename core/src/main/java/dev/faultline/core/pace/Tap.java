package dev.faultline.core.pace;

import dev.faultline.api.Bundle;
import dev.faultline.api.Protocol;
import dev.faultline.core.Clock;
import dev.faultline.core.codec.Pieces;
import dev.faultline.core.host.Observer;
import dev.faultline.core.host.Platform;
import dev.faultline.core.storage.Journal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Sits between a replica and its backend: it counts handlers and writes, and can hold back what the replica sends. */
public final class Tap {
    private final Platform backend;
    private final List<Letter> held = new ArrayList<>();
    private boolean holding;
    private long handlers;
    private long writes;

    public Tap(Platform backend) {
        this.backend = backend;
    }

    /** The platform to give the replica. */
    public Platform platform() {
        return new Platform(
                backend.clock(),
                this::send,
                new CountingJournal(),
                backend.crypto(),
                backend.reports(),
                new CountingObserver());
    }

    Clock clock() {
        return backend.clock();
    }

    long handlers() {
        return handlers;
    }

    long writes() {
        return writes;
    }

    void hold() {
        holding = true;
    }

    void release() {
        held.forEach(letter -> backend.wire().send(letter.peer(), letter.message()));
        held.clear();
        holding = false;
    }

    private void send(int to, byte[] message) {
        if (holding) {
            held.add(new Letter(to, message));
        } else {
            backend.wire().send(to, message);
        }
    }

    private final class CountingJournal implements Journal {
        @Override
        public void replay(ObjIntConsumer<ByteBuffer> reader) {
            backend.journal().replay(reader);
        }

        @Override
        public int append(Pieces entry) {
            writes++;
            return backend.journal().append(entry);
        }

        @Override
        public void dropBelow(int segment) {
            backend.journal().dropBelow(segment);
        }
    }

    private final class CountingObserver implements Observer {
        @Override
        public void created(Protocol<?> protocol) {
            backend.observer().created(protocol);
        }

        /** Clients' requests reach the protocol together, through one handler of their own. */
        @Override
        public void begin(Kind kind, String name, int peer, @Nullable Object message) {
            if (!(message instanceof Bundle)) {
                handlers++;
            }
            backend.observer().begin(kind, name, peer, message);
        }

        @Override
        public void sent(int to, byte[] message, boolean omitted) {
            backend.observer().sent(to, message, omitted);
        }

        @Override
        public void end() {
            backend.observer().end();
        }

        @Override
        public void threw() {
            backend.observer().threw();
        }
    }
}

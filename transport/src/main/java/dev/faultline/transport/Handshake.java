package dev.faultline.transport;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One end's part in opening a connection, free of I/O. The dialer sends a {@link Hello} and the acceptor answers with
 * one; then each proves that it knows the secret with an empty frame under the keys that both hellos yield.
 */
final class Handshake {
    /** How many bytes each end sends in all. */
    static final int BYTES = Hello.BYTES + Framing.OVERHEAD_BYTES;

    static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** An authenticated connection's other end, and its keys. */
    record Session(int peer, long incarnation, Framing sending, Framing receiving) {}

    private final Credentials credentials;
    private final @Nullable Hello dialed;
    private @Nullable Session unproven;

    private Handshake(Credentials credentials, @Nullable Hello dialed) {
        this.credentials = credentials;
        this.dialed = dialed;
    }

    static Handshake dial(Credentials credentials, int peer, ByteBuffer out) {
        Hello hello = credentials.freshHello(peer);
        out.put(hello.bytes());
        return new Handshake(credentials, hello);
    }

    static Handshake accept(Credentials credentials) {
        return new Handshake(credentials, null);
    }

    /** Consumes what it can, and appends its answer. Returns null until the other end has proved itself. */
    @Nullable
    Session advance(ByteBuffer in, ByteBuffer out) throws ProtocolException {
        if (unproven == null) {
            if (in.remaining() < Hello.BYTES) {
                return null;
            }
            unproven = answer(Hello.read(in), out);
        }
        return unproven.receiving().read(in, 0) == null ? null : unproven;
    }

    private Session answer(Hello theirs, ByteBuffer out) throws ProtocolException {
        int self = credentials.self();
        if (theirs.to() != self || theirs.from() == self || (dialed != null && theirs.from() != dialed.to())) {
            throw new ProtocolException(
                    "node " + self + " met a greeting from " + theirs.from() + " to " + theirs.to());
        }
        Hello ours = dialed;
        if (ours == null) {
            ours = credentials.freshHello(theirs.from());
            out.put(ours.bytes());
        }
        Framing sending = credentials.framing(ours, theirs);
        sending.write(out, _ -> {});
        return new Session(theirs.from(), theirs.incarnation(), sending, credentials.framing(theirs, ours));
    }
}

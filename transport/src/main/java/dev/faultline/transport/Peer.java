package dev.faultline.transport;

import dev.faultline.core.Node;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The link to one other node, which outlives its connections.
 *
 * <p>A frame holds how much of the peer's stream has arrived, and then a chunk of ours. Each end opens a connection
 * with a frame that has no chunk, and sends on from where the other's says.
 */
final class Peer {
    private static final long HEARTBEAT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long FIRST_RETRY_NANOS = Duration.ofMillis(2).toNanos();
    private static final long LONGEST_RETRY_NANOS = Duration.ofMillis(200).toNanos();

    private final int id;
    private final Selector selector;
    private final Credentials credentials;
    /** So that a replaced process which is still running cannot take the link back. */
    private final Set<Long> formerIncarnations = new HashSet<>();

    private @Nullable Long incarnation;
    private Outbox outbox = new Outbox();
    private Inbox inbox;
    private @Nullable InetSocketAddress address;
    private @Nullable Connection connection;
    private boolean resumed;
    private long heartbeatAt;
    private long dialAt;
    private long retryNanos = FIRST_RETRY_NANOS;

    Peer(int id, Selector selector, Credentials credentials) {
        this.id = id;
        this.selector = selector;
        this.credentials = credentials;
        inbox = new Inbox(id);
    }

    boolean offer(byte[] message) {
        return outbox.offer(message);
    }

    /** Makes this end the one that dials, at once unless it is connected to that address. */
    void dial(InetSocketAddress to) {
        if (!to.equals(address)) {
            disconnect();
        }
        address = to;
        dialAt = 0;
        retryNanos = FIRST_RETRY_NANOS;
    }

    /** Takes a connection that has just been authenticated, in place of any other. */
    void adopt(Connection authenticated, long peerIncarnation) throws ProtocolException {
        if (formerIncarnations.contains(peerIncarnation)) {
            throw new ProtocolException("node " + id + " has been replaced");
        }
        if (incarnation != null && incarnation != peerIncarnation) {
            formerIncarnations.add(incarnation);
            outbox = new Outbox();
            inbox = new Inbox(id);
        }
        incarnation = peerIncarnation;
        if (!authenticated.equals(connection)) {
            disconnect();
        }
        connection = authenticated;
        authenticated.appendFrame(Long.BYTES, payload -> payload.putLong(inbox.acknowledge()));
    }

    void receive(ByteBuffer frame, Node node) throws ProtocolException {
        if (frame.remaining() < Long.BYTES) {
            throw new ProtocolException("a frame lacks its acknowledgement");
        }
        if (resumed) {
            outbox.acknowledge(frame.getLong());
        } else {
            outbox.resume(frame.getLong());
            resumed = true;
            retryNanos = FIRST_RETRY_NANOS;
        }
        inbox.deliver(frame, node);
    }

    /** Dials if it is time to, writes what waits, and returns the number of bytes written. */
    int flush(long now) throws IOException {
        if (connection == null && address != null && now >= dialAt) {
            connection = Connection.dial(address, id, selector, credentials, now);
        }
        if (connection == null) {
            return 0;
        }
        while (resumed && connection.hasRoom() && hasNews(now)) {
            connection.appendFrame(Long.BYTES + outbox.nextChunkBytes(), this::writePayload);
            heartbeatAt = now + HEARTBEAT_NANOS;
        }
        int written = connection.flush(resumed && hasNews(now));
        if (!connection.isAlive(now)) {
            disconnect();
            dialAt = now + retryNanos;
            retryNanos = Math.min(2 * retryNanos, LONGEST_RETRY_NANOS);
        }
        return written;
    }

    /** When {@link #flush} must be called next, unless a socket asks for it sooner. */
    long deadline() {
        if (connection == null) {
            return address == null ? Node.NEVER : dialAt;
        }
        return resumed && connection.hasRoom() ? Math.min(heartbeatAt, connection.expiry()) : connection.expiry();
    }

    private boolean hasNews(long now) {
        return outbox.nextChunkBytes() > 0 || inbox.owesAcknowledgement() || now >= heartbeatAt;
    }

    private void writePayload(ByteBuffer payload) {
        outbox.writeChunk(payload.putLong(inbox.acknowledge()));
    }

    private void disconnect() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
        resumed = false;
    }
}

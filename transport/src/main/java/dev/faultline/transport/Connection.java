package dev.faultline.transport;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One non-blocking socket that carries frames. Its buffers hold only a handshake at first, and grow with the traffic. */
final class Connection {
    private static final int MAX_PAYLOAD_BYTES = Long.BYTES + Outbox.CHUNK_BYTES;
    /** Bounds one read, and so what one peer can ask of one turn. */
    private static final int MAX_READ_BYTES = 2 * (MAX_PAYLOAD_BYTES + Framing.OVERHEAD_BYTES);

    private static final int MIN_READ_BYTES = 16 << 10;
    private static final int MIN_WRITE_BYTES = 1 << 10;
    private static final long SILENCE_NANOS = Handshake.TIMEOUT.toNanos();

    private final SocketChannel channel;
    private final SelectionKey key;
    private final Handshake handshake;
    /** Unread bytes lie between position and limit. */
    private ByteBuffer in = ByteBuffer.allocate(Handshake.BYTES).limit(0);
    /** Unwritten bytes lie before the position. */
    private ByteBuffer out = ByteBuffer.allocate(Handshake.BYTES);

    private Handshake.@Nullable Session session;
    private boolean socketFull;
    private long expiry;

    private Connection(SocketChannel channel, Selector selector, Function<ByteBuffer, Handshake> opening, long now)
            throws IOException {
        this.channel = channel;
        handshake = opening.apply(out);
        expiry = now + SILENCE_NANOS;
        channel.configureBlocking(false);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        key = channel.register(selector, SelectionKey.OP_READ, this);
    }

    static Connection accept(SocketChannel channel, Selector selector, Credentials credentials, long now)
            throws IOException {
        return new Connection(channel, selector, _ -> Handshake.accept(credentials), now);
    }

    /** A refusal shows as a connection that is, or soon will be, closed. */
    static Connection dial(InetSocketAddress address, int peer, Selector selector, Credentials credentials, long now)
            throws IOException {
        SocketChannel channel = SocketChannel.open();
        var connection = new Connection(channel, selector, out -> Handshake.dial(credentials, peer, out), now);
        try {
            if (!channel.connect(address)) {
                connection.key.interestOps(SelectionKey.OP_CONNECT);
            }
        } catch (IOException _) {
            connection.close();
        }
        return connection;
    }

    /** Does what the selector found possible, with one read at most, and returns the number of bytes read. */
    int poll(long now) throws IOException {
        if (key.isConnectable() && channel.finishConnect()) {
            key.interestOps(SelectionKey.OP_READ);
        }
        socketFull &= !key.isWritable();
        if (!key.isReadable()) {
            return 0;
        }
        makeRoomToRead();
        int count = channel.read(in);
        in.flip();
        if (count < 0) {
            throw new EOFException();
        }
        if (session == null) {
            session = handshake.advance(in, out);
        }
        if (session != null && count > 0) {
            expiry = now + SILENCE_NANOS;
        }
        return count;
    }

    private void makeRoomToRead() {
        boolean wasFilled = in.limit() == in.capacity();
        if (session != null && wasFilled && in.capacity() < MAX_READ_BYTES) {
            in = ByteBuffer.allocateDirect(Math.clamp(4L * in.capacity(), MIN_READ_BYTES, MAX_READ_BYTES))
                    .put(in);
        } else {
            in.compact();
        }
    }

    /** Null until the other end has proved itself. */
    Handshake.@Nullable Session session() {
        return session;
    }

    /** The next payload that has been read whole, valid until the next {@link #poll}. */
    @Nullable
    ByteBuffer nextFrame() throws IOException {
        return session == null ? null : session.receiving().read(in, MAX_PAYLOAD_BYTES);
    }

    /** Whether another frame is welcome; the backlog stays in the outbox, uncopied. */
    boolean hasRoom() {
        return session != null && !socketFull && out.position() < Outbox.CHUNK_BYTES;
    }

    void appendFrame(int maxPayloadBytes, Consumer<ByteBuffer> payload) {
        int needed = out.position() + maxPayloadBytes + Framing.OVERHEAD_BYTES;
        if (needed > out.capacity()) {
            out = ByteBuffer.allocateDirect(Math.max(MIN_WRITE_BYTES, needed + needed / 2))
                    .put(out.flip());
        }
        Objects.requireNonNull(session).sending().write(out, payload);
    }

    /**
     * Writes once, and returns the number of bytes written. A failure closes the connection.
     *
     * @param more whether the caller has more to append, and so wants a turn as soon as the socket takes it
     */
    int flush(boolean more) {
        if (!channel.isConnected()) {
            return 0;
        }
        int count = 0;
        if (out.position() > 0 && !socketFull) {
            try {
                count = channel.write(out.flip());
            } catch (IOException _) {
                close();
                return 0;
            }
            socketFull = out.hasRemaining();
            out.compact();
        }
        key.interestOps(socketFull || more ? SelectionKey.OP_READ | SelectionKey.OP_WRITE : SelectionKey.OP_READ);
        return count;
    }

    /** When the handshake, or after it the silence, will have lasted too long. */
    long expiry() {
        return expiry;
    }

    boolean isAlive(long now) {
        return channel.isOpen() && now < expiry;
    }

    void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.faultline.transport;

import dev.faultline.core.Wire;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import jdk.net.ExtendedSocketOptions;

/**
 * Authenticated messages between a replica's supervisor and the orchestrator, over one blocking socket. Nothing is
 * resent: after any {@link IOException} the channel is of no more use.
 */
public final class ControlChannel implements Closeable {
    private static final String PURPOSE = "control";
    private static final int ORCHESTRATOR = -1;
    private static final int KEEPALIVE_SECONDS = 3;
    private static final int KEEPALIVE_PROBES = 4;

    private final Socket socket;
    private final InputStream input;
    private final Handshake.Session session;
    private final int replica;

    private ControlChannel(Socket socket, Handshake.Session session, int replica) throws IOException {
        this.socket = socket;
        this.session = session;
        this.replica = replica;
        input = new BufferedInputStream(socket.getInputStream());
        socket.setSoTimeout(0);
        socket.setKeepAlive(true);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEPALIVE_SECONDS);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, KEEPALIVE_SECONDS);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, KEEPALIVE_PROBES);
    }

    /** The supervisor's end. */
    public static ControlChannel dial(InetSocketAddress orchestrator, byte[] secret, int replica) throws IOException {
        var socket = new Socket();
        try {
            ByteBuffer out = ByteBuffer.allocate(Handshake.BYTES);
            Handshake handshake = Handshake.dial(new Credentials(secret, PURPOSE, replica), ORCHESTRATOR, out);
            socket.connect(orchestrator, (int) Handshake.TIMEOUT.toMillis());
            return new ControlChannel(socket, complete(handshake, socket, out), replica);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** The orchestrator's end of a socket just accepted. It blocks for the handshake, and closes the socket if that fails. */
    public static ControlChannel accept(Socket socket, byte[] secret) throws IOException {
        try {
            Handshake handshake = Handshake.accept(new Credentials(secret, PURPOSE, ORCHESTRATOR));
            Handshake.Session session = complete(handshake, socket, ByteBuffer.allocate(Handshake.BYTES));
            return new ControlChannel(socket, session, session.peer());
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    private static Handshake.Session complete(Handshake handshake, Socket socket, ByteBuffer out) throws IOException {
        socket.setTcpNoDelay(true);
        long deadline = System.nanoTime() + Handshake.TIMEOUT.toNanos();
        ByteBuffer in = ByteBuffer.allocate(Handshake.BYTES).limit(0);
        while (true) {
            Handshake.Session session = handshake.advance(in, out);
            socket.getOutputStream().write(out.array(), out.arrayOffset(), out.position());
            out.clear();
            if (session != null) {
                return session;
            }
            long millisLeft = Duration.ofNanos(deadline - System.nanoTime()).toMillis();
            if (millisLeft <= 0) {
                throw new SocketTimeoutException("the other end did not finish the handshake");
            }
            socket.setSoTimeout((int) millisLeft);
            int count = socket.getInputStream().read(in.array(), in.limit(), in.capacity() - in.limit());
            if (count < 0) {
                throw new EOFException("the other end closed the connection during the handshake");
            }
            in.limit(in.limit() + count);
        }
    }

    /** The id that the supervisor dialed with. */
    public int replica() {
        return replica;
    }

    /** Blocks while the other end does not read. Any thread may call it. */
    public synchronized void send(byte[] message) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(message.length + Framing.OVERHEAD_BYTES);
        session.sending().write(frame, payload -> payload.put(message));
        socket.getOutputStream().write(frame.array());
    }

    /**
     * Waits for the next message, which the caller may keep. For one thread at a time.
     *
     * @throws EOFException once the other end has closed the channel
     */
    public ByteBuffer receive() throws IOException {
        input.mark(Framing.HEADER_BYTES);
        int frameBytes = Framing.frameBytes(read(Framing.HEADER_BYTES), Wire.MAX_MESSAGE_BYTES);
        input.reset();
        return Objects.requireNonNull(session.receiving().read(read(frameBytes), Wire.MAX_MESSAGE_BYTES));
    }

    /** Takes memory as the bytes arrive, because a length is not authentic until its frame is whole. */
    private ByteBuffer read(int count) throws IOException {
        byte[] bytes = input.readNBytes(count);
        if (bytes.length < count) {
            throw new EOFException("the other end closed the connection");
        }
        return ByteBuffer.wrap(bytes);
    }

    /** Any thread may call it; a blocked {@link #send} or {@link #receive} then throws. */
    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

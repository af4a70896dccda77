package dev.faultline.transport;

import dev.faultline.core.Clock;
import dev.faultline.core.Node;
import dev.faultline.core.Wire;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One node's sockets: a connection to each peer, which the higher id dials. For one thread, but for {@link #wakeUp}. */
final class Mesh implements Wire, Closeable {
    /** How many connections may be in their handshake; one more closes the oldest. */
    static final int MAX_STRANGERS = 256;

    private final Credentials credentials;
    private final Clock clock;
    private final Selector selector;
    private final @Nullable ServerSocketChannel listener;
    private final List<Peer> peers;
    /** Accepted connections that have yet to prove themselves, oldest first. */
    private final LinkedHashSet<Connection> strangers = new LinkedHashSet<>();

    private long sentBytes;
    private long receivedBytes;
    private long overflowed;

    Mesh(NodeLoop.Settings settings, Clock clock) throws IOException {
        this.clock = clock;
        credentials = new Credentials(settings.secret(), "link", settings.self());
        selector = Selector.open();
        peers = IntStream.rangeClosed(0, settings.lastNode())
                .mapToObj(id -> new Peer(id, selector, credentials))
                .toList();
        listener = settings.bind().isPresent() ? ServerSocketChannel.open() : null;
        if (listener != null) {
            listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            InetSocketAddress address = settings.bind().orElseThrow();
            try {
                listener.bind(address, MAX_STRANGERS);
            } catch (IOException e) {
                close();
                throw new IOException("cannot listen on " + address + ": " + e.getMessage(), e);
            }
        }
    }

    int port() {
        if (listener == null) {
            throw new IllegalStateException("node " + credentials.self() + " does not listen");
        }
        return listener.socket().getLocalPort();
    }

    void setAddress(int peer, InetSocketAddress address) {
        if (peer < credentials.self()) {
            peers.get(peer).dial(address);
        }
    }

    @Override
    public void send(int to, byte[] message) {
        if (to == credentials.self()) {
            throw new IllegalArgumentException("node " + to + " has no link to itself");
        }
        if (!peers.get(to).offer(message)) {
            overflowed++;
        }
    }

    /** Hands the node what has arrived. If {@code wait}, it first sleeps until a socket is ready or {@link #wakeUp}. */
    void read(Node node, boolean wait) throws IOException {
        if (wait) {
            selector.select();
        } else {
            selector.selectNow();
        }
        long now = clock.nanoTime();
        for (SelectionKey key : selector.selectedKeys()) {
            if (!(key.attachment() instanceof Connection connection)) {
                accept((ServerSocketChannel) key.channel(), now);
            } else if (key.isValid()) {
                try {
                    read(connection, node, now);
                } catch (IOException _) {
                    // Whatever broke it, the dialer connects again and both ends resume.
                    connection.close();
                }
            }
        }
        selector.selectedKeys().clear();
    }

    private void accept(ServerSocketChannel from, long now) throws IOException {
        SocketChannel channel = from.accept();
        if (channel == null) {
            return;
        }
        try {
            strangers.addLast(Connection.accept(channel, selector, credentials, now));
        } catch (IOException _) {
            // Some systems refuse the options of a socket that has been reset already.
            channel.close();
        }
        if (strangers.size() > MAX_STRANGERS) {
            strangers.removeFirst().close();
        }
    }

    private void read(Connection connection, Node node, long now) throws IOException {
        boolean known = connection.session() != null;
        receivedBytes += connection.poll(now);
        Handshake.Session session = connection.session();
        if (session == null) {
            return;
        }
        if (session.peer() < 0 || session.peer() >= peers.size()) {
            throw new ProtocolException("there is no node " + session.peer());
        }
        Peer peer = peers.get(session.peer());
        if (!known) {
            strangers.remove(connection);
            peer.adopt(connection, session.incarnation());
        }
        for (ByteBuffer frame = connection.nextFrame(); frame != null; frame = connection.nextFrame()) {
            peer.receive(frame, node);
        }
    }

    /** Writes once to each peer that has something waiting, and returns when to do so again at the latest. */
    long flush() throws IOException {
        long now = clock.nanoTime();
        long deadline = Node.NEVER;
        for (Peer peer : peers) {
            sentBytes += peer.flush(now);
            deadline = Math.min(deadline, peer.deadline());
        }
        for (Iterator<Connection> waiting = strangers.iterator(); waiting.hasNext(); ) {
            Connection stranger = waiting.next();
            sentBytes += stranger.flush(false);
            if (stranger.isAlive(now)) {
                deadline = Math.min(deadline, stranger.expiry());
            } else {
                stranger.close();
                waiting.remove();
            }
        }
        return deadline;
    }

    void wakeUp() {
        selector.wakeup();
    }

    NodeLoop.Counters counters() {
        return new NodeLoop.Counters(sentBytes, receivedBytes, overflowed);
    }

    @Override
    public void close() throws IOException {
        try (selector) {
            for (SelectionKey key : selector.keys()) {
                key.channel().close();
            }
        }
    }
}

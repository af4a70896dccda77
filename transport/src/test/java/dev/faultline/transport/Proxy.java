package dev.faultline.transport;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Relays loopback connections to a test's own server, and damages each as the test says. */
final class Proxy implements AutoCloseable {
    enum Direction {
        FROM_DIALER,
        TO_DIALER
    }

    enum Harm {
        /** Closes both sockets. */
        CUT,
        /** Changes one bit. */
        FLIP,
        /** Passes nothing more on, and keeps the sockets open. */
        SWALLOW
    }

    /** Strikes at the byte with this offset in one direction of one connection. */
    record Damage(Harm harm, Direction direction, long offset) {
        static final Damage NONE = new Damage(Harm.CUT, Direction.FROM_DIALER, Long.MAX_VALUE);
    }

    private final ServerSocket server = new ServerSocket(0, 50, TestNode.ANY_PORT.getAddress());
    private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
    private final AtomicInteger strikes = new AtomicInteger();
    private final Map<Direction, ByteArrayOutputStream> seen = Map.of(
            Direction.FROM_DIALER, new ByteArrayOutputStream(), Direction.TO_DIALER, new ByteArrayOutputStream());
    private final Thread acceptor;

    /** The first connections suffer one damage each, and later ones none. */
    Proxy(InetSocketAddress target, Damage... damages) throws IOException {
        Iterator<Damage> plan = List.of(damages).iterator();
        acceptor = Thread.ofPlatform().daemon().start(() -> {
            try {
                while (true) {
                    Socket dialer = keep(server.accept());
                    Socket dialed = keep(new Socket(target.getAddress(), target.getPort()));
                    Damage damage = plan.hasNext() ? plan.next() : Damage.NONE;
                    Thread.startVirtualThread(() -> relay(dialer, dialed, Direction.FROM_DIALER, damage));
                    Thread.startVirtualThread(() -> relay(dialed, dialer, Direction.TO_DIALER, damage));
                }
            } catch (IOException _) {
                // The proxy or its target has been closed.
            }
        });
    }

    InetSocketAddress address() {
        return (InetSocketAddress) server.getLocalSocketAddress();
    }

    int strikes() {
        return strikes.get();
    }

    /** The bytes that have come in, on all connections. */
    byte[] seen(Direction direction) {
        return seen.get(direction).toByteArray();
    }

    private Socket keep(Socket socket) throws IOException {
        sockets.add(socket);
        socket.setTcpNoDelay(true);
        return socket;
    }

    private void relay(Socket from, Socket to, Direction direction, Damage damage) {
        try (from;
                to) {
            InputStream in = from.getInputStream();
            OutputStream out = to.getOutputStream();
            byte[] bytes = new byte[16 << 10];
            long ahead = damage.direction() == direction ? damage.offset() : Long.MAX_VALUE;
            for (int count = in.read(bytes); count >= 0; ahead -= count, count = in.read(bytes)) {
                seen.get(direction).write(bytes, 0, count);
                if (ahead >= 0 && ahead < count) {
                    strikes.incrementAndGet();
                    if (damage.harm() != Harm.FLIP) {
                        out.write(bytes, 0, (int) ahead);
                        if (damage.harm() == Harm.SWALLOW) {
                            in.transferTo(OutputStream.nullOutputStream());
                        }
                        return;
                    }
                    bytes[(int) ahead] ^= (byte) (1 << (damage.offset() % 8));
                }
                out.write(bytes, 0, count);
            }
        } catch (IOException _) {
            // One end has gone, and the other is closed with it.
        }
    }

    @Override
    public void close() throws IOException, InterruptedException {
        server.close();
        acceptor.join();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}

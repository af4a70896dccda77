package dev.faultline.replica;

import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import dev.faultline.transport.ControlChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A supervisor's, a sidecar's or a load generator's connection to the orchestrator, which it dials until it is dismissed. */
public final class Uplink {
    private static final Duration REDIAL = Duration.ofMillis(200);
    private static final Duration NOTICE_PERIOD = Duration.ofSeconds(2);
    private static final int BACKLOG_BYTES = 8 << 20;

    private final InetSocketAddress orchestrator;
    private final byte[] secret;
    private final int replica;
    private final Notice.Hello hello;

    // Guarded by this. The orchestrator takes every break for a loss of evidence, so the backlog may drop some.
    private final Deque<byte[]> backlog = new ArrayDeque<>();
    private long backlogBytes;
    private volatile @Nullable ControlChannel channel;

    /** @param orchestrator may be unresolved: its name is looked up for each attempt */
    public Uplink(InetSocketAddress orchestrator, byte[] secret, int replica, Notice.Hello hello) {
        this.orchestrator = orchestrator;
        this.secret = secret;
        this.replica = replica;
        this.hello = hello;
    }

    /** Takes orders, and may make the connection wait. */
    public interface Receiver {
        void submit(Order order) throws InterruptedException;
    }

    /** Hands orders to the supervisor, up to and with its dismissal. */
    public void serve(Receiver supervisor) throws InterruptedException {
        String lastProblem = "";
        while (true) {
            try {
                ControlChannel connected = connect();
                lastProblem = "";
                Order order;
                do {
                    order = Order.CODEC.decode(connected.receive());
                    supervisor.submit(order);
                } while (!(order instanceof Order.Dismiss));
                return;
            } catch (IOException e) {
                hangUp();
                if (!lastProblem.equals(e.toString())) {
                    lastProblem = e.toString();
                    System.err.println("no connection to the orchestrator, trying again: " + lastProblem);
                }
                Thread.sleep(REDIAL);
            }
        }
    }

    /** For any thread. Without a connection the notice waits for the next one. */
    public synchronized void send(Notice notice) {
        byte[] message = Notice.CODEC.encode(notice);
        backlog.add(message);
        backlogBytes += message.length;
        try {
            flush();
        } catch (IOException _) {
            // The reading thread finds the connection closed, and dials again.
            hangUp();
        }
        while (backlogBytes > BACKLOG_BYTES) {
            backlogBytes -= backlog.remove().length;
        }
    }

    /**
     * Makes a pod's process that is terminated stay until the orchestrator has had all that it wants, or is gone itself.
     * A deleted experiment's pods are terminated at about the same time, so the orchestrator first gets a while to notice.
     */
    public void lingerOnExit(CountDownLatch dismissed) {
        Runtime.getRuntime().addShutdownHook(Thread.ofPlatform().name("linger").unstarted(() -> {
            try {
                while (isConnected() && !dismissed.await(NOTICE_PERIOD.toMillis(), TimeUnit.MILLISECONDS)) {
                    send(new Notice.Terminating());
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }));
    }

    boolean isConnected() {
        return channel != null;
    }

    synchronized void hangUp() {
        ControlChannel open = channel;
        channel = null;
        if (open != null) {
            open.close();
        }
    }

    private ControlChannel connect() throws IOException {
        InetSocketAddress address = new InetSocketAddress(orchestrator.getHostString(), orchestrator.getPort());
        ControlChannel connected = ControlChannel.dial(address, secret, replica);
        synchronized (this) {
            channel = connected;
            connected.send(Notice.CODEC.encode(hello));
            flush();
        }
        return connected;
    }

    private void flush() throws IOException {
        while (channel != null && !backlog.isEmpty()) {
            // Taken out first: a message that may have arrived must not be sent twice.
            byte[] message = backlog.remove();
            backlogBytes -= message.length;
            channel.send(message);
        }
    }
}

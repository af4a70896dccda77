package dev.faultline.transport;

import dev.faultline.core.Clock;
import dev.faultline.core.Conditions;
import dev.faultline.core.Node;
import dev.faultline.core.Wire;
import dev.faultline.core.link.Links;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that owns a node, its {@link Links} and its sockets. A turn reads what is ready, hands it to the node,
 * ends the node's turn, releases the links and writes; then the thread sleeps until input, a task or a deadline.
 *
 * <p>{@link #wire}, {@link #configure} and {@link #counters} are for that thread, or for the time before {@link #start}.
 */
public final class NodeLoop implements Executor, AutoCloseable {
    private static final int MAX_PENDING_TASKS = 1 << 16;
    private static final int MAX_TASKS_PER_TURN = 256;

    /**
     * Who the node is, and where it listens.
     *
     * @param self from 0 to {@code lastNode}, which is the last load generator
     * @param seed decides the links' draws
     * @param bind empty for a node that only dials; port 0 takes a free one
     */
    @SuppressWarnings("ArrayRecordComponent") // Settings are never compared.
    public record Settings(int self, int lastNode, byte[] secret, long seed, Optional<InetSocketAddress> bind) {}

    /** Bytes through the sockets, and messages dropped because a queue was full, since the start. */
    public record Counters(long sentBytes, long receivedBytes, long overflowed) {}

    private final String name;
    private final Clock clock;
    private final Mesh mesh;
    private final Links links;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Semaphore roomForTasks = new Semaphore(MAX_PENDING_TASKS);
    private volatile @Nullable Thread thread;
    private volatile boolean ended;

    /** Binds at once. The clock is read from a second thread too. */
    public NodeLoop(Settings settings, Clock clock) throws IOException {
        this.clock = clock;
        name = "node-" + settings.self();
        mesh = new Mesh(settings, clock);
        links = new Links(settings.self(), settings.seed(), clock, mesh);
    }

    public int port() {
        return mesh.port();
    }

    public Wire wire() {
        return links;
    }

    public void configure(List<Conditions.Outgoing> outgoing) {
        links.configure(outgoing);
    }

    public Counters counters() {
        Counters sockets = mesh.counters();
        return new Counters(sockets.sentBytes(), sockets.receivedBytes(), sockets.overflowed() + links.overflowed());
    }

    /**
     * Starts the thread, which ends a turn before it does anything else.
     *
     * @param onDeath hears, on that thread, of an exception from the node, a task or the loop; the sockets are closed by then
     */
    public synchronized void start(Node node, Consumer<Throwable> onDeath) {
        if (thread != null || ended) {
            throw new IllegalStateException(name + " was started or closed before");
        }
        Thread loop = Thread.ofPlatform()
                .name(name)
                .uncaughtExceptionHandler((_, cause) -> onDeath.accept(cause))
                .unstarted(() -> run(node));
        thread = loop;
        loop.start();
    }

    /** Says where a peer listens now. Any thread may call it at any time; only addresses of lower ids are dialed. */
    public void setAddress(int peer, InetSocketAddress address) {
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("the address of node " + peer + " does not resolve: " + address);
        }
        enqueue(() -> mesh.setAddress(peer, address));
    }

    /**
     * Runs the task on the loop's thread, in order, and then ends a turn. Another thread waits here while the loop is
     * far behind.
     *
     * @throws RejectedExecutionException once the loop has ended
     */
    @Override
    public void execute(Runnable task) {
        if (!enqueue(task)) {
            throw new RejectedExecutionException(name + " has ended");
        }
    }

    private boolean enqueue(Runnable task) {
        if (ended) {
            return false;
        }
        if (Thread.currentThread().equals(thread)) {
            tasks.add(task);
            return true;
        }
        roomForTasks.acquireUninterruptibly();
        Runnable counted = () -> {
            roomForTasks.release();
            task.run();
        };
        tasks.add(counted);
        mesh.wakeUp();
        return !(ended && tasks.remove(counted));
    }

    private void run(Node node) {
        try (mesh;
                var alarm = new Alarm(name + "-alarm", clock, mesh::wakeUp)) {
            long nodeDeadline = node.endTurn();
            while (true) {
                long deadline = Math.min(nodeDeadline, links.release());
                deadline = Math.min(deadline, mesh.flush());
                if (ended) {
                    return;
                }
                boolean idle = tasks.isEmpty() && deadline > clock.nanoTime();
                if (idle) {
                    alarm.set(deadline);
                }
                mesh.read(node, idle);
                nodeDeadline = endTurns(node);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            ended = true;
            roomForTasks.release(MAX_PENDING_TASKS);
        }
    }

    /** Ends one turn after each waiting task, or just one if there is none. */
    private long endTurns(Node node) {
        long deadline;
        int turns = 0;
        do {
            Runnable task = tasks.poll();
            if (task != null) {
                task.run();
            }
            deadline = node.endTurn();
        } while (!ended && !tasks.isEmpty() && ++turns < MAX_TASKS_PER_TURN);
        return deadline;
    }

    /**
     * Ends the loop after the tasks given so far, and waits for that unless it is called on the loop. Messages that the last
     * turn cannot write at once are lost.
     */
    @Override
    public void close() {
        Thread loop = thread;
        try {
            if (loop != null) {
                enqueue(() -> ended = true);
                if (!loop.equals(Thread.currentThread())) {
                    loop.join();
                }
            } else if (!ended) {
                ended = true;
                mesh.close();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.faultline.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.faultline.core.Clock;
import dev.faultline.core.Node;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A running loop on a loopback port, whose node keeps what it receives for the test to take. */
final class TestNode implements Node, AutoCloseable {
    static final byte[] SECRET = "the secret of this test".getBytes(StandardCharsets.UTF_8);
    static final Clock CLOCK = Clock.system();
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final int REPLICAS = 3;
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    record Received(int from, ByteBuffer message, long time) {}

    final NodeLoop loop;
    final InetSocketAddress address;
    private final BlockingQueue<Received> received = new LinkedBlockingQueue<>();
    private volatile Throwable death;

    TestNode(int id) throws IOException {
        this(id, SECRET, ANY_PORT, CLOCK);
    }

    TestNode(int id, byte[] secret, InetSocketAddress bind, Clock clock) throws IOException {
        loop = new NodeLoop(new NodeLoop.Settings(id, REPLICAS, secret, 1, Optional.of(bind)), clock);
        address = new InetSocketAddress(bind.getAddress(), loop.port());
        loop.start(this, cause -> death = cause);
    }

    /** A message of random bytes, the same for the same arguments. */
    static byte[] message(long seed, int bytes) {
        byte[] message = new byte[bytes];
        new SplittableRandom(seed).nextBytes(message);
        return message;
    }

    static ByteBuffer copy(ByteBuffer lent) {
        return ByteBuffer.allocate(lent.remaining()).put(lent).flip();
    }

    static void eventually(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(2)).atMost(PATIENCE).until(condition);
    }

    /** Sends all in one turn. */
    void send(int to, byte[]... messages) {
        loop.execute(() -> {
            for (byte[] message : messages) {
                loop.wire().send(to, message);
            }
        });
    }

    Received next() throws InterruptedException {
        Received next = received.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        if (next == null) {
            throw new AssertionError("no message came", death);
        }
        return next;
    }

    /** Waits for the next messages, which must be these. */
    void expect(int from, byte[]... messages) throws InterruptedException {
        for (int i = 0; i < messages.length; i++) {
            Received next = next();
            assertThat(next.from()).as("the sender of message %d", i).isEqualTo(from);
            assertThat(next.message()).as("message %d", i).isEqualTo(ByteBuffer.wrap(messages[i]));
        }
    }

    boolean hasMore() {
        return !received.isEmpty();
    }

    NodeLoop.Counters counters() {
        return CompletableFuture.supplyAsync(loop::counters, loop)
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    @Override
    public void receive(int from, ByteBuffer message) {
        long now = CLOCK.nanoTime();
        received.add(new Received(from, copy(message), now));
    }

    @Override
    public long endTurn() {
        return NEVER;
    }

    @Override
    public void close() {
        loop.close();
        if (death != null) {
            throw new AssertionError("the loop died", death);
        }
    }
}

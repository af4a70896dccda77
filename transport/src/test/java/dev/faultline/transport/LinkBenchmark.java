package dev.faultline.transport;

import com.sun.management.ThreadMXBean;
import dev.faultline.core.Conditions.Outgoing;
import dev.faultline.core.Node;
import dev.faultline.model.plan.Link;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Prints the figures of {@code docs/network.md}: how late a delayed message is, and what a message costs. */
final class LinkBenchmark {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final int WINDOW_BYTES = 4 << 20;
    private static final byte[] ANSWER = {};

    private LinkBenchmark() {}

    public static void main(String[] args) throws Exception {
        for (int bytes : new int[] {4 << 10, 64 << 10, 1 << 20}) {
            measureCost(bytes);
        }
        for (int micros : new int[] {0, 250, 2000}) {
            measureDelay(Duration.ofNanos(micros * 1000L));
        }
    }

    /** One message at a time, each of which finds both loops asleep. */
    private static void measureDelay(Duration latency) throws Exception {
        try (var receiver = new TestNode(0);
                var sender = new TestNode(1)) {
            var shape = new Link(latency, Duration.ZERO, Link.Distribution.NORMAL, 0, Optional.empty());
            sender.loop.setAddress(0, receiver.address);
            sender.loop.execute(() -> sender.loop.configure(List.of(new Outgoing(shape, false))));
            long[] late = new long[1000];
            for (int i = 0; i < late.length; i++) {
                sender.loop.execute(() -> sender.loop
                        .wire()
                        .send(
                                0,
                                ByteBuffer.allocate(128)
                                        .putLong(TestNode.CLOCK.nanoTime())
                                        .array()));
                TestNode.Received received = receiver.next();
                late[i] = (received.time() - received.message().getLong() - latency.toNanos()) / 1000;
                Thread.sleep(Duration.ofNanos(300_000));
            }
            Arrays.sort(late);
            System.out.printf(
                    "latency %4d us: late by min %d, p50 %d, p90 %d, p99 %d us%n",
                    latency.toNanos() / 1000, late[0], late[500], late[900], late[990]);
        }
    }

    /** The receiver answers each message with an empty one, upon which the sender sends the next. */
    private static void measureCost(int bytes) throws Exception {
        try (NodeLoop receiver = loop(0);
                NodeLoop sender = loop(1)) {
            var answering = new Responder(receiver, ANSWER);
            var sending = new Responder(sender, new byte[bytes]);
            for (int i = 0; i < WINDOW_BYTES / bytes; i++) {
                sender.wire().send(0, sending.response);
            }
            sender.setAddress(0, new InetSocketAddress(TestNode.ANY_PORT.getAddress(), receiver.port()));
            receiver.start(answering, Throwable::printStackTrace);
            sender.start(sending, Throwable::printStackTrace);
            Thread.sleep(ROUND);
            Usage sent = sending.usage();
            Usage received = answering.usage();
            Thread.sleep(ROUND);
            System.out.printf(
                    "%4d KiB: sender %s; receiver %s%n",
                    bytes >> 10,
                    sending.usage().since(sent, bytes),
                    answering.usage().since(received, bytes));
        }
    }

    private static NodeLoop loop(int id) throws IOException {
        return new NodeLoop(
                new NodeLoop.Settings(id, 1, TestNode.SECRET, 1, Optional.of(TestNode.ANY_PORT)), TestNode.CLOCK);
    }

    private record Usage(long time, long messages, long cpuNanos, long allocatedBytes) {
        String since(Usage before, int bytes) {
            double count = messages - before.messages;
            return "%.0f MB/s, %.1f us of CPU and %.0f bytes allocated a message"
                    .formatted(
                            count * bytes * 1e3 / (time - before.time),
                            (cpuNanos - before.cpuNanos) / count / 1e3,
                            (allocatedBytes - before.allocatedBytes) / count);
        }
    }

    private static final class Responder implements Node {
        private final NodeLoop loop;
        private final byte[] response;
        private long messages;

        Responder(NodeLoop loop, byte[] response) {
            this.loop = loop;
            this.response = response;
        }

        Usage usage() {
            return CompletableFuture.supplyAsync(
                            () -> new Usage(
                                    System.nanoTime(),
                                    messages,
                                    THREADS.getCurrentThreadCpuTime(),
                                    THREADS.getCurrentThreadAllocatedBytes()),
                            loop)
                    .join();
        }

        @Override
        public void receive(int from, ByteBuffer message) {
            messages++;
            loop.wire().send(from, response);
        }

        @Override
        public long endTurn() {
            return NEVER;
        }
    }
}

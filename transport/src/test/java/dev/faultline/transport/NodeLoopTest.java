package dev.faultline.transport;

import static dev.faultline.transport.TestNode.CLOCK;
import static dev.faultline.transport.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.core.Node;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A loop without peers, which nothing wakes but its tasks and its node's deadlines. */
@Timeout(120)
class NodeLoopTest {
    private final CompletableFuture<Throwable> death = new CompletableFuture<>();

    @AutoClose
    private final NodeLoop loop = loopAt(TestNode.ANY_PORT);

    /** For the loop's thread. */
    private long deadline = Node.NEVER;

    NodeLoopTest() throws IOException {}

    @ParameterizedTest
    @ValueSource(longs = {20_000, 250_000, 2_000_000})
    void theLoopSleepsUntilEachDeadlineAndNoShorter(long period) {
        var early = new AtomicInteger();
        var turns = new AtomicInteger();
        deadline = 0;
        start(() -> {
            if (CLOCK.nanoTime() < deadline) {
                early.incrementAndGet();
            }
            deadline = turns.incrementAndGet() < 100 ? CLOCK.nanoTime() + period : Node.NEVER;
            return deadline;
        });

        eventually(() -> turns.get() == 100);
        assertThat(early).hasValue(0);
    }

    @Test
    void anEarlierDeadlineReplacesALaterOne() {
        var rung = new Semaphore(0);
        start(() -> {
            if (CLOCK.nanoTime() >= deadline) {
                deadline = CLOCK.nanoTime() + Duration.ofDays(1).toNanos();
                rung.release();
            }
            return deadline;
        });
        for (int i = 0; i < 200; i++) {
            long delay = i * 2000L;
            loop.execute(() -> deadline = CLOCK.nanoTime() + delay);
            eventually(rung::tryAcquire);
        }
    }

    @Test
    void tasksRunInOrderWithATurnAfterEachAndBeforeTheLoopCloses() {
        var events = new StringBuilder();
        for (int i = 0; i < 1000; i++) {
            int task = i;
            loop.execute(() -> events.append(task));
        }
        start(() -> {
            events.append('|');
            return Node.NEVER;
        });
        loop.close();

        assertThat(events.toString())
                .matches(IntStream.range(0, 1000)
                        .mapToObj(task -> task + "\\|+")
                        .collect(Collectors.joining("", "\\|", "")));
        assertThatThrownBy(() -> loop.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        assertThat(death).isNotDone();
    }

    @Test
    void aThreadThatIsFarAheadWaitsForTheLoop() throws Exception {
        var ran = new AtomicInteger();
        Thread producer = Thread.ofPlatform().daemon().start(() -> {
            for (int i = 0; i < 100_000; i++) {
                loop.execute(ran::incrementAndGet);
            }
        });
        eventually(() -> producer.getState() == Thread.State.WAITING);

        start(() -> Node.NEVER);
        producer.join();
        loop.close();

        assertThat(ran).hasValue(100_000);
    }

    @Test
    void anExceptionEndsTheLoopFreesItsPortAndIsReported() throws Exception {
        InetSocketAddress address = address();
        start(() -> Node.NEVER);
        loop.execute(() -> loop.wire().send(0, new byte[1]));

        assertThat(death.get()).hasMessage("node 0 has no link to itself");
        assertThatThrownBy(() -> loop.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        loopAt(address).close();
    }

    @Test
    void aPortInUseIsNamed() {
        assertThatThrownBy(() -> loopAt(address()))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith("cannot listen on " + address());
    }

    @Test
    void anUnresolvedAddressIsRefused() {
        assertThatThrownBy(() -> loop.setAddress(1, InetSocketAddress.createUnresolved("replica.invalid", 1)))
                .hasMessageStartingWith("the address of node 1 does not resolve");
    }

    private static NodeLoop loopAt(InetSocketAddress address) throws IOException {
        return new NodeLoop(new NodeLoop.Settings(0, 1, TestNode.SECRET, 1, Optional.of(address)), CLOCK);
    }

    private InetSocketAddress address() {
        return new InetSocketAddress(TestNode.ANY_PORT.getAddress(), loop.port());
    }

    private void start(LongSupplier turn) {
        Node node = new Node() {
            @Override
            public void receive(int from, ByteBuffer message) {
                throw new AssertionError("there are no peers");
            }

            @Override
            public long endTurn() {
                return turn.getAsLong();
            }
        };
        loop.start(node, death::complete);
    }
}

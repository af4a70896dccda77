package dev.faultline.transport;

import static dev.faultline.transport.TestNode.eventually;
import static dev.faultline.transport.TestNode.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.faultline.core.Conditions.Outgoing;
import dev.faultline.core.Wire;
import dev.faultline.model.plan.Link;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three nodes, all connected. */
@Timeout(120)
class DeliveryTest {
    private static final byte[] SMALL = message(1, 100);
    private static final byte[] MEBIBYTE = message(2, 1 << 20);
    /** How many of {@link #MEBIBYTE} a queue holds. */
    private static final int QUEUE_LENGTH = 63;

    @AutoClose
    private final TestNode zero = new TestNode(0);

    @AutoClose
    private final TestNode one = new TestNode(1);

    @AutoClose
    private final TestNode two = new TestNode(2);

    DeliveryTest() throws IOException {}

    @BeforeEach
    void connectEveryPair() throws InterruptedException {
        List<TestNode> nodes = List.of(zero, one, two);
        for (int from = 0; from < 3; from++) {
            for (int to = 0; to < 3; to++) {
                nodes.get(from).loop.setAddress(to, nodes.get(to).address);
            }
        }
        for (int from = 0; from < 3; from++) {
            for (int to : new int[] {(from + 1) % 3, (from + 2) % 3}) {
                nodes.get(from).send(to, SMALL);
                nodes.get(to).expect(from, SMALL);
            }
        }
    }

    @Test
    void theLongestMessageKeepsItsPlaceAmongOthers() throws Exception {
        byte[][] messages = {SMALL, message(3, Wire.MAX_MESSAGE_BYTES), MEBIBYTE, new byte[0]};
        zero.send(1, messages);

        one.expect(0, messages);
        assertThat(zero.counters().overflowed()).isZero();
    }

    @Test
    void aPeerThatDoesNotReadOverflowsItsOwnQueueAndHoldsUpNobody() throws Exception {
        var paused = new Semaphore(0);
        one.loop.execute(paused::acquireUninterruptibly);
        try {
            eventually(paused::hasQueuedThreads);
            for (int i = 0; i < 100; i++) {
                zero.send(1, MEBIBYTE);
                zero.send(2, MEBIBYTE);
                two.expect(0, MEBIBYTE);
            }
            assertThat(zero.counters().overflowed()).isEqualTo(100 - QUEUE_LENGTH);
        } finally {
            paused.release();
        }

        for (int i = 0; i < QUEUE_LENGTH; i++) {
            one.expect(0, MEBIBYTE);
        }
        zero.send(1, SMALL);
        one.expect(0, SMALL);
    }

    @Test
    void aCutLinkHoldsWhatFitsAndCountsTheRest() throws Exception {
        configureLinkToOne(zero, new Outgoing(Link.PLAIN, true));
        zero.send(1, Collections.nCopies(QUEUE_LENGTH + 5, MEBIBYTE).toArray(byte[][]::new));
        zero.send(2, SMALL);
        two.expect(0, SMALL);
        assertThat(one.hasMore()).isFalse();

        configureLinkToOne(zero, new Outgoing(Link.PLAIN, false));

        for (int i = 0; i < QUEUE_LENGTH; i++) {
            one.expect(0, MEBIBYTE);
        }
        assertThat(zero.counters().overflowed()).isEqualTo(5);
    }

    @Test
    void aCutHoldsOverIpv6Too() throws Exception {
        var loopback = new InetSocketAddress(InetAddress.ofLiteral("::1"), 0);
        assumeTrue(NetworkInterface.getByInetAddress(loopback.getAddress()) != null, "this machine has IPv6");
        try (var from = new TestNode(0, TestNode.SECRET, loopback, TestNode.CLOCK);
                var cutOff = new TestNode(1, TestNode.SECRET, loopback, TestNode.CLOCK)) {
            from.loop.setAddress(1, cutOff.address);
            cutOff.loop.setAddress(0, from.address);
            configureLinkToOne(from, new Outgoing(Link.PLAIN, true));

            from.send(1, SMALL);
            for (int i = 0; i < 3; i++) {
                cutOff.send(0, MEBIBYTE);
                from.expect(1, MEBIBYTE);
            }

            assertThat(cutOff.hasMore()).isFalse();
            configureLinkToOne(from, new Outgoing(Link.PLAIN, false));
            cutOff.expect(0, SMALL);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {250_000, 2_000_000})
    void aDelayedMessageNeverComesEarly(long nanos) throws Exception {
        configureLinkToOne(
                zero,
                new Outgoing(
                        new Link(Duration.ofNanos(nanos), Duration.ZERO, Link.Distribution.NORMAL, 0, Optional.empty()),
                        false));
        for (int i = 0; i < 100; i++) {
            long sent = TestNode.CLOCK.nanoTime();
            zero.send(1, SMALL);

            assertThat(one.next().time() - sent).isGreaterThanOrEqualTo(nanos);
        }
    }

    @Test
    void bothEndsCountTheBytes() throws Exception {
        zero.send(1, MEBIBYTE);
        one.expect(0, MEBIBYTE);

        assertThat(zero.counters().sentBytes()).isCloseTo(MEBIBYTE.length, withinPercentage(1));
        assertThat(one.counters().receivedBytes()).isCloseTo(MEBIBYTE.length, withinPercentage(1));
        assertThat(zero.counters().receivedBytes()).isLessThan(MEBIBYTE.length / 100);
    }

    @Test
    void theLastTurnsMessagesLeave() throws Exception {
        zero.loop.execute(() -> {
            zero.send(1, SMALL);
            zero.loop.close();
        });

        one.expect(0, SMALL);
    }

    private static void configureLinkToOne(TestNode from, Outgoing link) {
        var plain = new Outgoing(Link.PLAIN, false);
        from.loop.execute(() -> from.loop.configure(List.of(plain, link, plain, plain)));
    }
}

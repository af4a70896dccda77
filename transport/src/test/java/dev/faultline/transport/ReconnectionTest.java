package dev.faultline.transport;

import static dev.faultline.transport.TestNode.eventually;
import static dev.faultline.transport.TestNode.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.transport.Proxy.Damage;
import dev.faultline.transport.Proxy.Direction;
import dev.faultline.transport.Proxy.Harm;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class ReconnectionTest {
    private static final byte[][] FEW = {message(1, 5), message(2, 0), message(3, 9)};
    /** The handshake, the frame that says where to resume, and the frame with {@link #FEW}. */
    private static final int BYTES_OF_FEW =
            Handshake.BYTES + 2 * (Framing.OVERHEAD_BYTES + Long.BYTES) + 3 * Integer.BYTES + 14;

    private static final byte[] OLD = message(4, 20);
    private static final byte[] NEW = message(5, 20);

    @ParameterizedTest
    @CsvSource({"CUT, FROM_DIALER", "CUT, TO_DIALER", "FLIP, FROM_DIALER", "FLIP, TO_DIALER"})
    void damageAtAnyByteLeavesDeliveryExactlyOnceAndInOrder(Harm harm, Direction direction) throws Exception {
        for (int offset = 0; offset < BYTES_OF_FEW; offset++) {
            var damage = new Damage(harm, direction, offset);
            exchange(damage.toString(), FEW, damage);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void messagesOfAnySizeSurviveOneBreakAfterAnother(long seed) throws Exception {
        var random = new SplittableRandom(seed);
        byte[][] messages = Stream.generate(() -> message(random.nextLong(), random.nextInt(1 << random.nextInt(22))))
                .limit(200)
                .toArray(byte[][]::new);
        Damage[] damages = Stream.generate(() -> new Damage(
                        random.nextBoolean() ? Harm.CUT : Harm.FLIP,
                        random.nextBoolean() ? Direction.FROM_DIALER : Direction.TO_DIALER,
                        random.nextInt(2 * Outbox.CHUNK_BYTES)))
                .limit(30)
                .toArray(Damage[]::new);
        exchange("seed " + seed, messages, damages);
    }

    /** Sends the messages both ways, and then one more, before which a duplicate would show. */
    private static void exchange(String name, byte[][] messages, Damage... damages) throws Exception {
        try (var low = new TestNode(0);
                var high = new TestNode(1);
                var proxy = new Proxy(low.address, damages)) {
            low.send(1, messages);
            high.send(0, messages);
            high.loop.setAddress(0, proxy.address());
            low.expect(1, messages);
            high.expect(0, messages);
            assertThat(proxy.strikes()).isPositive();
            greet(low, high, NEW);
        } catch (AssertionError e) {
            throw new AssertionError(name, e);
        }
    }

    @Test
    void aConnectionThatFallsSilentIsReplaced() throws Exception {
        var clock = new SkippingClock();
        try (var low = new TestNode(0);
                var high = new TestNode(1, TestNode.SECRET, TestNode.ANY_PORT, clock);
                var proxy = new Proxy(low.address, new Damage(Harm.SWALLOW, Direction.TO_DIALER, BYTES_OF_FEW - 1))) {
            low.send(1, FEW);
            high.send(0, FEW);
            high.loop.setAddress(0, proxy.address());
            low.expect(1, FEW);
            eventually(() -> high.counters().receivedBytes() >= BYTES_OF_FEW - 1);
            assertThat(high.hasMore()).isFalse();

            high.loop.execute(() -> clock.skip(Handshake.TIMEOUT));

            high.expect(0, FEW);
            greet(low, high, NEW);
        }
    }

    @Test
    void anIdleConnectionCarriesHeartbeats() throws Exception {
        var clock = new SkippingClock();
        try (var low = new TestNode(0, TestNode.SECRET, TestNode.ANY_PORT, clock);
                var high = new TestNode(1)) {
            high.loop.setAddress(0, low.address);
            greet(low, high, OLD);
            long before = low.counters().sentBytes();

            low.loop.execute(() -> clock.skip(Duration.ofSeconds(1)));

            eventually(() -> low.counters().sentBytes() > before);
            assertThat((low.counters().sentBytes() - before) % (Framing.OVERHEAD_BYTES + Long.BYTES))
                    .isZero();
            greet(low, high, NEW);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRestartedPeerIsDialedAgainAndHearsNothingMeantForItsPredecessor(boolean moves) throws Exception {
        try (var high = new TestNode(1)) {
            var first = new TestNode(0);
            try (first) {
                high.loop.setAddress(0, first.address);
                greet(first, high, OLD);
            }
            high.send(0, OLD);
            high.counters();
            try (var second =
                    new TestNode(0, TestNode.SECRET, moves ? TestNode.ANY_PORT : first.address, TestNode.CLOCK)) {
                if (moves) {
                    high.loop.setAddress(0, second.address);
                }
                second.send(1, NEW);
                high.expect(0, NEW);
                greet(second, high, NEW);
            }
        }
    }

    @Test
    void aReplacedDialerThatStillRunsCannotTakeTheLinkBack() throws Exception {
        try (var low = new TestNode(0);
                var first = new TestNode(1);
                var second = new TestNode(1)) {
            first.loop.setAddress(0, low.address);
            greet(low, first, OLD);
            second.loop.setAddress(0, low.address);
            second.send(0, NEW);
            low.expect(1, NEW);

            first.send(0, OLD);
            long before = first.counters().receivedBytes();
            eventually(() -> first.counters().receivedBytes() > before + 3 * Handshake.BYTES);

            greet(low, second, NEW);
            assertThat(first.hasMore()).isFalse();
        }
    }

    @Test
    void aNewAddressOfTheSameProcessLosesNothing() throws Exception {
        try (var low = new TestNode(0);
                var high = new TestNode(1);
                var proxy = new Proxy(low.address, new Damage(Harm.SWALLOW, Direction.FROM_DIALER, BYTES_OF_FEW - 1))) {
            high.send(0, FEW);
            high.loop.setAddress(0, proxy.address());
            eventually(() -> proxy.strikes() == 1);

            high.loop.setAddress(0, low.address);

            low.expect(1, FEW);
            greet(low, high, NEW);
        }
    }

    private static void greet(TestNode low, TestNode high, byte[] message) throws InterruptedException {
        low.send(1, message);
        high.send(0, message);
        low.expect(1, message);
        high.expect(0, message);
    }
}

package dev.faultline.transport;

import static dev.faultline.transport.TestNode.eventually;
import static dev.faultline.transport.TestNode.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.core.Wire;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Node 0 refuses a connection, delivers nothing from it, and goes on serving node 1. */
@Timeout(120)
class AuthenticationTest {
    private static final byte[] GENUINE = message(1, 20);
    private static final byte[] UNWANTED = message(2, 20);

    /** It stands still, so a connection that closes was refused and did not merely time out. */
    private volatile long now;

    @AutoClose
    private final TestNode node = new TestNode(0, TestNode.SECRET, TestNode.ANY_PORT, () -> now);

    @AutoClose
    private final TestNode friend = new TestNode(1);

    AuthenticationTest() throws IOException {}

    @BeforeEach
    void connectTheFriend() throws InterruptedException {
        friend.loop.setAddress(0, node.address);
        assertUnharmed();
    }

    @Test
    void aWrongSecret() throws Exception {
        try (var other = new TestNode(1, message(3, 32), TestNode.ANY_PORT, TestNode.CLOCK)) {
            other.loop.setAddress(0, node.address);
            other.send(0, UNWANTED);
            eventually(() -> other.counters().sentBytes() >= 3 * Handshake.BYTES);

            assertUnharmed();
            assertThat(other.hasMore()).isFalse();
        }
    }

    @Test
    void aWrongProof() throws Exception {
        ByteBuffer opening =
                ByteBuffer.allocate(Handshake.BYTES).put(hello(1, 0)).putInt(0).putInt(~0);
        assertRefused(opening.array());
    }

    @Test
    void garbage() throws Exception {
        assertRefused("GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(StandardCharsets.UTF_8));
        for (int seed = 0; seed < 20; seed++) {
            assertRefused(message(seed, 1000));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, Wire.MAX_MESSAGE_BYTES, Integer.MAX_VALUE, -1})
    void aLengthThatIsClaimedBeforeTheProof(int length) throws Exception {
        assertRefused(ByteBuffer.allocate(Hello.BYTES + Framing.HEADER_BYTES)
                .put(hello(1, 0))
                .putInt(length)
                .putInt(~length)
                .array());
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "0, 0"})
    void aGreetingForAnotherNodeOrFromItself(int from, int to) throws Exception {
        assertRefused(hello(from, to));
    }

    @Test
    void anIdOutsideTheRun() throws Exception {
        var settings = new NodeLoop.Settings(7, 7, TestNode.SECRET, 1, Optional.empty());
        try (var outsider = new NodeLoop(settings, TestNode.CLOCK)) {
            outsider.wire().send(0, UNWANTED);
            outsider.setAddress(0, node.address);
            long before = node.counters().sentBytes();
            // Whatever reached the outsider would show among the friend's messages.
            outsider.start(friend, Throwable::printStackTrace);
            eventually(() -> node.counters().sentBytes() >= before + 3 * Handshake.BYTES);

            assertUnharmed();
        }
    }

    @Test
    void aReplayedConnection() throws Exception {
        try (var other = new TestNode(2);
                var proxy = new Proxy(node.address)) {
            other.loop.setAddress(0, proxy.address());
            other.send(0, UNWANTED);
            node.expect(2, UNWANTED);

            assertRefused(proxy.seen(Proxy.Direction.FROM_DIALER));
        }
    }

    @Test
    void aHandshakeThatNeverEnds() throws Exception {
        try (Socket socket = connect()) {
            socket.getOutputStream().write(hello(2, 0));
            assertThat(socket.getInputStream().readNBytes(Handshake.BYTES)).hasSize(Handshake.BYTES);

            node.loop.execute(() -> now = Handshake.TIMEOUT.toNanos());

            awaitClosing(socket);
            assertUnharmed();
        }
    }

    @Test
    void moreSilentConnectionsThanItKeeps() throws Exception {
        var sockets = new ArrayList<Socket>();
        try (var latecomer = new TestNode(2)) {
            for (int i = 0; i <= Mesh.MAX_STRANGERS; i++) {
                sockets.add(connect());
            }
            awaitClosing(sockets.getFirst());

            latecomer.loop.setAddress(0, node.address);
            latecomer.send(0, GENUINE);
            node.expect(2, GENUINE);
            assertUnharmed();
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
    }

    private static byte[] hello(int from, int to) {
        return new Hello(from, to, 1, 2, 3).bytes();
    }

    private Socket connect() throws IOException {
        var socket = new Socket(node.address.getAddress(), node.address.getPort());
        socket.setSoTimeout((int) TestNode.PATIENCE.toMillis());
        return socket;
    }

    private void assertRefused(byte[] opening) throws IOException, InterruptedException {
        try (Socket socket = connect()) {
            socket.getOutputStream().write(opening);
            awaitClosing(socket);
        }
        assertUnharmed();
    }

    private static void awaitClosing(Socket socket) throws IOException {
        try {
            assertThat(socket.getInputStream().readAllBytes()).hasSizeLessThanOrEqualTo(Handshake.BYTES);
        } catch (SocketException _) {
            // A reset: the node closed the socket with bytes unread.
        }
    }

    private void assertUnharmed() throws InterruptedException {
        friend.send(0, GENUINE);
        node.expect(1, GENUINE);
        node.send(1, GENUINE);
        friend.expect(0, GENUINE);
    }
}

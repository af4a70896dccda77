package dev.faultline.transport;

import static dev.faultline.transport.TestNode.SECRET;
import static dev.faultline.transport.TestNode.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class ControlChannelTest {
    private static final byte[] SMALL = message(1, 10);

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    @AutoClose
    private final ServerSocket server = new ServerSocket(0, 50, TestNode.ANY_PORT.getAddress());

    private final InetSocketAddress address = (InetSocketAddress) server.getLocalSocketAddress();

    ControlChannelTest() throws IOException {}

    @Test
    void carriesMessagesBothWaysUntilItIsClosed() throws Exception {
        Future<ControlChannel> accepted = accept();
        try (var supervisor = ControlChannel.dial(address, SECRET, 2);
                var orchestrator = accepted.get()) {
            assertThat(orchestrator.replica()).isEqualTo(2);
            for (byte[] message : List.of(SMALL, new byte[0], message(2, 8 << 20))) {
                Future<ByteBuffer> received = threads.submit(orchestrator::receive);
                supervisor.send(message);
                assertThat(received.get()).isEqualTo(ByteBuffer.wrap(message));
            }
            orchestrator.send(SMALL);
            orchestrator.close();

            assertThat(supervisor.receive()).isEqualTo(ByteBuffer.wrap(SMALL));
            assertThatThrownBy(supervisor::receive).isInstanceOf(EOFException.class);
        }
    }

    @Test
    void threadsThatSendAtOnceEachKeepTheirOrder() throws Exception {
        Future<ControlChannel> accepted = accept();
        try (var supervisor = ControlChannel.dial(address, SECRET, 0);
                var orchestrator = accepted.get()) {
            List<Future<Void>> senders = IntStream.range(0, 4)
                    .mapToObj(sender -> threads.<Void>submit(() -> {
                        for (int i = 0; i < 500; i++) {
                            supervisor.send(ByteBuffer.allocate(1000)
                                    .putInt(sender)
                                    .putInt(i)
                                    .array());
                        }
                        return null;
                    }))
                    .toList();

            int[] next = new int[senders.size()];
            for (int i = 0; i < 2000; i++) {
                ByteBuffer message = orchestrator.receive();
                int sender = message.getInt();
                assertThat(message.getInt()).isEqualTo(next[sender]++);
            }
        }
    }

    @Test
    void closingEndsAWaitForAMessage() throws Exception {
        Future<ControlChannel> accepted = accept();
        try (var _ = ControlChannel.dial(address, SECRET, 0)) {
            Future<ByteBuffer> waiting = threads.submit(accepted.get()::receive);
            accepted.get().close();

            assertThatThrownBy(waiting::get).cause().isInstanceOf(IOException.class);
        }
    }

    @Test
    void aWrongSecretFailsBothEnds() {
        Future<ControlChannel> accepted = accept();

        assertThatThrownBy(() -> ControlChannel.dial(address, message(3, 32), 0))
                .hasMessageContaining("the secrets differ");
        assertThatThrownBy(accepted::get).cause().isInstanceOf(IOException.class);
    }

    @Test
    void garbageIsRefusedAndItsSocketClosed() throws Exception {
        try (var client = new Socket(address.getAddress(), address.getPort());
                Socket socket = server.accept()) {
            client.getOutputStream().write(message(4, 1000));

            assertThatThrownBy(() -> ControlChannel.accept(socket, SECRET)).hasMessageContaining("does not speak");
            assertThat(socket.isClosed()).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CUT", "FLIP"})
    void aFrameThatIsDamagedAtAnyByteIsNotReceived(Proxy.Harm harm) throws Exception {
        for (int offset = 0; offset < SMALL.length + Framing.OVERHEAD_BYTES; offset++) {
            Future<ControlChannel> accepted = accept();
            try (var proxy = new Proxy(
                            address, new Proxy.Damage(harm, Proxy.Direction.FROM_DIALER, Handshake.BYTES + offset));
                    var supervisor = ControlChannel.dial(proxy.address(), SECRET, 0);
                    var orchestrator = accepted.get()) {
                supervisor.send(SMALL);

                assertThatThrownBy(orchestrator::receive, "offset %d", offset)
                        .isInstanceOf(harm == Proxy.Harm.CUT ? EOFException.class : ProtocolException.class);
            }
        }
    }

    private Future<ControlChannel> accept() {
        return threads.submit(() -> ControlChannel.accept(server.accept(), SECRET));
    }
}

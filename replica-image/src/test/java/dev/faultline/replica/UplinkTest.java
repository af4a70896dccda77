package dev.faultline.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import dev.faultline.transport.ControlChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UplinkTest {
    private static final byte[] SECRET = {1, 2, 3};
    private static final Notice.Hello HELLO = new Notice.Hello(1, "storage", Optional.empty());

    @Test
    void dialsAgainAfterABreakAndSendsWhatCameMeanwhileOnce() throws Exception {
        try (ServerSocket orchestrator = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
            Uplink uplink = new Uplink((InetSocketAddress) orchestrator.getLocalSocketAddress(), SECRET, 2, HELLO);
            FutureTask<List<Order>> serving = new FutureTask<>(() -> {
                List<Order> orders = new ArrayList<>();
                uplink.serve(orders::add);
                uplink.hangUp();
                return orders;
            });
            uplink.send(new Notice.Log("before"));
            Thread.ofPlatform().daemon().start(serving);
            try (ControlChannel first = ControlChannel.accept(orchestrator.accept(), SECRET)) {
                assertThat(List.of(next(first), next(first))).containsExactly(HELLO, new Notice.Log("before"));
            }

            await().atMost(Duration.ofSeconds(60)).until(() -> !uplink.isConnected());
            uplink.send(new Notice.Log("meanwhile"));

            try (ControlChannel second = ControlChannel.accept(orchestrator.accept(), SECRET)) {
                assertThat(second.replica()).isEqualTo(2);
                assertThat(List.of(next(second), next(second))).containsExactly(HELLO, new Notice.Log("meanwhile"));
                second.send(Order.CODEC.encode(new Order.Dismiss()));
                assertThat(serving.get()).containsExactly(new Order.Dismiss());
            }
        }
    }

    private static Notice next(ControlChannel channel) throws IOException {
        return Notice.CODEC.decode(channel.receive());
    }
}

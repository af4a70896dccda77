package dev.faultline.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.core.Report;
import dev.faultline.core.memory.Shot;
import dev.faultline.core.memory.SymbolMap;
import dev.faultline.model.plan.Effect;
import dev.faultline.replica.InjectorMain;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import dev.faultline.transport.ControlChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** With the test in the place of the sidecar of replica 0. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InjectorsTest {
    private static final byte[] SECRET = {1, 2, 3};

    private final List<Report> answers = new ArrayList<>();
    private final Injectors injectors = new Injectors(1, false, (_, answer) -> answers.add(answer));
    private final BlockingQueue<Contact> contacts = new LinkedBlockingQueue<>();

    private static Shot shot(int id) {
        return new Shot(
                id,
                "view",
                new Effect.Memory(List.of("view"), new Effect.Write.Value("1"), Optional.empty(), 0),
                1,
                true);
    }

    private static ControlChannel dial(ControlServer server) throws IOException {
        ControlChannel sidecar = ControlChannel.dial(
                new InetSocketAddress(Fixtures.LOOPBACK, server.port()), SECRET, InjectorMain.FIRST_ID);
        sidecar.send(Notice.CODEC.encode(new Notice.Hello(0, "", Optional.empty())));
        return sidecar;
    }

    @Test
    void withoutASidecarAShotNamesTheSetting() {
        injectors.inject(0, shot(1));

        assertThat(answers).singleElement().asString().contains("spec.vmi.enabled");
    }

    @Test
    void aShotWaitsForItsSidecarAndIsNeverSentTwice() throws Exception {
        injectors.expect();
        injectors.observe(0, new Report.Declared(new SymbolMap(9, 0, 0, Map.of())));
        injectors.inject(0, shot(1));
        try (var server = new ControlServer(new InetSocketAddress(Fixtures.LOOPBACK, 0), SECRET)) {
            server.start(contact -> {
                contacts.add(contact);
                contact.listen(_ -> {});
            });
            try (ControlChannel first = dial(server)) {
                injectors.connected(contacts.take());
                assertThat(Fixtures.next(first, Order.Inject.class).shot()).isEqualTo(shot(1));
            }
            try (ControlChannel second = dial(server)) {
                injectors.connected(contacts.take());
                injectors.inject(0, shot(2));
                assertThat(Fixtures.next(second, Order.Inject.class).shot()).isEqualTo(shot(2));
            }
        }
        assertThat(answers)
                .containsExactly(
                        new Report.NotInjected(1, "the connection to its injector broke, before or after the write"),
                        new Report.SidecarRestarted("vmi"));
    }
}

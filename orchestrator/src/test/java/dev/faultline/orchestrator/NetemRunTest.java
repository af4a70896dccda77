package dev.faultline.orchestrator;

import static dev.faultline.orchestrator.Fixtures.next;
import static dev.faultline.orchestrator.Fixtures.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.core.Conditions;
import dev.faultline.core.Report;
import dev.faultline.driver.faults.Faults;
import dev.faultline.model.control.RunState;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.model.control.SpecUpdate;
import dev.faultline.model.plan.Link;
import dev.faultline.model.status.FaultStatus;
import dev.faultline.replica.control.Address;
import dev.faultline.replica.control.Finding;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import dev.faultline.transport.ControlChannel;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A pod's run of one replica, with the test in the place of its supervisor and of both netem containers. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NetemRunTest {
    private static final byte[] SECRET = Api.SECRET.getBytes(StandardCharsets.UTF_8);
    private static final String NO_NETEM = "the kernel has no sch_netem";
    private static final String SLOW_CLIENTS = "{'name': 'slow', 'network': {'latency': '7ms', 'clients': true}}";

    private final List<ControlChannel> channels = new ArrayList<>();
    private InetSocketAddress control;
    private InetSocketAddress netem;
    private PodRun run;
    private int revision;

    @BeforeEach
    void start(@TempDir Path volume) throws IOException {
        try (var one = new ServerSocket(0, 0, Fixtures.LOOPBACK);
                var other = new ServerSocket(0, 0, Fixtures.LOOPBACK)) {
            control = (InetSocketAddress) one.getLocalSocketAddress();
            netem = (InetSocketAddress) other.getLocalSocketAddress();
        }
        run = new PodRun(
                new PodRun.Settings(volume.resolve("run"), control, Optional.of(netem), SECRET, Map.of()),
                List::of,
                new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
    }

    @AfterEach
    void stop() throws InterruptedException {
        channels.forEach(ControlChannel::close);
        run.shutDown();
    }

    @Test
    void withNetemInEveryPodTheContainersShapeAndAFaultWaitsForThem() throws Exception {
        put("", "");
        ControlChannel clients = container(Finding.LOAD_GENERATOR, "127.0.0.2", null);
        patiently()
                .until(() -> "Waiting for the netem containers of replica 0."
                        .equals(run.state().message()));
        assertThat(run.state().networkEngine()).isNull();
        ControlChannel own = container(0, "127.0.0.1", null);
        patiently().until(() -> "netem".equals(run.state().networkEngine()));
        ControlChannel supervisor = dial(control, 0, Optional.empty());
        long first = next(supervisor, Order.Apply.class).conditions().version();

        try (var replica = new ServerSocket(0, 0, Fixtures.LOOPBACK)) {
            tell(supervisor, new Notice.Listening(new Address("127.0.0.1", replica.getLocalPort())));
            tell(supervisor, new Notice.Reports(List.of(new Report.Applied(first), new Report.Started(true))));
            assertThat(confirm(own)).isEqualTo(Link.PLAIN);
            confirm(clients);
            practise(supervisor, own, clients);
            patiently().until(() -> run.state().phase() == Phase.Running);

            put("", SLOW_CLIENTS);
            Conditions left = next(supervisor, Order.Apply.class).conditions();
            assertThat(left.links()).allMatch(link -> link.shape().equals(Link.PLAIN));
            tell(supervisor, new Notice.Reports(List.of(new Report.Applied(left.version()), new Report.InView(0, 0))));
            assertThat(confirm(own).latency()).isEqualTo(Duration.ofMillis(7));
            // The view came after the confirmation, so the run has heard both.
            patiently().until(() -> run.state().progress().leader() != null);
            assertThat(fault().state()).isEqualTo(FaultStatus.State.Scheduled);
            assertThat(confirm(clients).latency()).isEqualTo(Duration.ofMillis(7));
            patiently().until(() -> fault().state() == FaultStatus.State.Active);

            assertThat(put("'duplicate': '1%'", "").refusal())
                    .contains("spec.network.duplicate: cannot work, since no duplicates");
            assertThat(put("'latency': '3s'", "").refusal()).contains("netem takes at most 2s");
            confirm(container(Finding.LOAD_GENERATOR, "127.0.0.2", null));
            supervisor.close();
            run.shutDown();
        }
        assertThat(run.state().summary().networkEngine()).isEqualTo("netem");
        assertThat(run.state().summary().warnings())
                .anyMatch(warning -> warning.contains("the netem sidecar of the orchestrator was back"));
    }

    @Test
    void onePodWithoutNetemMakesAutoTakeUserspaceAndRefuseWhatThatCannotDo() throws Exception {
        put("", "");
        ControlChannel clients = container(Finding.LOAD_GENERATOR, "127.0.0.2", null);
        container(0, "127.0.0.1", NO_NETEM);

        assertThat(Order.CODEC.decode(clients.receive())).isEqualTo(new Order.Dismiss());
        next(container(0, "127.0.0.3", null), Order.Dismiss.class);
        assertThat(run.state().networkEngine()).isEqualTo("userspace");
        assertThat(put("'reorder': '1%'", "").refusal()).contains("spec.network.reorder: needs netem", NO_NETEM);
    }

    @Test
    void netemByNameFailsWithoutIt() throws Exception {
        assertThat(failureWithoutNetem("'engine': 'netem'")).contains("spec.network.engine", NO_NETEM);
    }

    @Test
    void aSettingThatNeedsNetemFailsTheStartWithoutIt() throws Exception {
        assertThat(failureWithoutNetem("'duplicate': '1%'")).contains("spec.network.duplicate", NO_NETEM);
    }

    @Test
    void aRunThatIsEndedWhileItWaitsForItsPodsHasAResult() throws Exception {
        assertThat(put("", "").phase()).isEqualTo(Phase.Starting);

        run.shutDown();

        assertThat(run.state().summary().requests().offered()).isZero();
    }

    private String failureWithoutNetem(String network) throws IOException {
        put(network, "");
        container(Finding.LOAD_GENERATOR, "127.0.0.2", NO_NETEM);
        return patiently()
                .until(run::state, state -> state.phase() == Phase.Failed)
                .message();
    }

    private FaultStatus fault() {
        return run.state().progress().faults().getFirst();
    }

    private RunState put(String network, String faults) throws IOException {
        String fields = ", 'replicas': 1, 'tolerate': 0, 'drain': '0s', 'network': {" + network + "}";
        return run.update(new ObjectMapper().readValue(Api.spec("r" + ++revision, fields, faults), SpecUpdate.class));
    }

    private ControlChannel container(int id, String host, String whyNoNetem) throws IOException {
        return dial(
                netem,
                id,
                Optional.of(new Finding(host, Optional.ofNullable(whyNoNetem), Optional.of("no duplicates"))));
    }

    private ControlChannel dial(InetSocketAddress port, int id, Optional<Finding> finding) throws IOException {
        ControlChannel channel = ControlChannel.dial(port, SECRET, id);
        channels.add(channel);
        tell(channel, new Notice.Hello(channels.size(), "", finding));
        return channel;
    }

    /** Confirms the harmless faults before the warm-up. The first may overtake the order that links the replica. */
    private static void practise(ControlChannel supervisor, ControlChannel own, ControlChannel clients)
            throws IOException {
        var peers = new ArrayList<Order.Peers>();
        for (int step = 0; step < Faults.PRACTICE_STEPS; ) {
            Order order = Order.CODEC.decode(supervisor.receive());
            if (order instanceof Order.Peers update) {
                peers.add(update);
            } else if (order instanceof Order.Apply(Conditions conditions)) {
                tell(supervisor, new Notice.Reports(List.of(new Report.Applied(conditions.version()))));
                confirm(own);
                confirm(clients);
                step++;
            }
        }
        assertThat(peers.getFirst().addresses()).isEmpty();
    }

    /** Confirms a container's next order, and returns its one link. */
    private static Link confirm(ControlChannel container) throws IOException {
        Order.Shape order = next(container, Order.Shape.class);
        tell(container, new Notice.Shaped(order.serial()));
        return order.lanes().getFirst().link();
    }

    private static void tell(ControlChannel channel, Notice notice) throws IOException {
        channel.send(Notice.CODEC.encode(notice));
    }
}

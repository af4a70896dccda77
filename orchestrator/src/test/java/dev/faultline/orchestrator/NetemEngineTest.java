package dev.faultline.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.core.Conditions;
import dev.faultline.model.plan.Link;
import dev.faultline.replica.control.Finding;
import dev.faultline.replica.control.Lane;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two replicas and the clients, whose containers have confirmed version 1. */
class NetemEngineTest {
    private static final long ALL = Long.MAX_VALUE;

    private NetemEngine engine = new NetemEngine(2, 1, () -> {});
    private final List<String> failures = new ArrayList<>();
    private final List<Integer> restarts = new ArrayList<>();
    private final List<Container> containers = new ArrayList<>();

    private final class Container implements Consumer<Order> {
        final int node;
        final boolean wanted;
        Order.Shape latest;

        Container(int node, long incarnation, String host) {
            this.node = node;
            var finding = new Finding(host, Optional.empty(), Optional.empty());
            wanted = engine.connected(node, new Notice.Hello(incarnation, "", Optional.of(finding)), this);
        }

        @Override
        public void accept(Order order) {
            latest = (Order.Shape) order;
        }

        void confirm() {
            engine.heard(node, this, new Notice.Shaped(latest.serial()));
        }
    }

    @BeforeEach
    void start() {
        engine.watch(() -> {}, failures::add, restarts::add);
        for (int node = 0; node <= 2; node++) {
            containers.add(new Container(node, 1, "10.0.0." + node));
        }
        for (Container container : containers) {
            engine.take(container.node, delayed(1, 10));
            container.confirm();
        }
    }

    @Test
    void aVersionIsInForceWhenTheReplicasContainerAndTheClientsHaveConfirmedIt() {
        engine.take(0, delayed(2, 20));
        engine.take(2, delayed(3, 20));
        assertThat(engine.inForce(0)).isEqualTo(1);
        assertThat(engine.inForce(1)).isEqualTo(2);

        containers.get(0).confirm();
        assertThat(engine.inForce(0)).isEqualTo(2);
        containers.get(2).confirm();
        assertThat(engine.inForce(0)).isEqualTo(ALL);
    }

    @Test
    void eachGeneratorsPodIsShapedAsTheClientsAreAndMustConfirmIt() {
        engine = new NetemEngine(2, 2, () -> {});
        List<Container> all = IntStream.range(0, 4)
                .mapToObj(node -> new Container(node, 1, "10.0.0." + node))
                .toList();
        IntStream.range(0, 3).forEach(node -> engine.take(node, delayed(1, 10).withGenerators(2)));
        all.subList(0, 3).forEach(Container::confirm);

        assertThat(all.get(0).latest.lanes())
                .contains(new Lane(2, "10.0.0.2", link(10)), new Lane(3, "10.0.0.3", link(10)));
        assertThat(all.get(3).latest.lanes())
                .containsExactly(new Lane(0, "10.0.0.0", link(10)), new Lane(1, "10.0.0.1", link(10)));
        assertThat(engine.inForce(0)).isZero();
        assertThat(engine.covers(0, Optional.of("10.0.0.0"))).isFalse();

        all.get(3).confirm();
        assertThat(engine.inForce(0)).isEqualTo(ALL);
        assertThat(engine.covers(0, Optional.of("10.0.0.0"))).isTrue();
    }

    @Test
    void aChangeThatLeavesTheShapesAloneDoesNotWaitForNetem() {
        engine.lost(0, containers.get(0));
        engine.take(0, delayed(2, 10));

        assertThat(engine.inForce(0)).isEqualTo(ALL);
    }

    @Test
    void aRestartedContainerGetsTheLatestAndConfirmsWhatItMissed() {
        engine.lost(0, containers.get(0));
        engine.take(0, delayed(2, 20));
        engine.take(0, delayed(3, 30));
        var restarted = new Container(0, 2, "10.0.0.0");
        assertThat(engine.inForce(0)).isEqualTo(1);
        assertThat(restarted.latest.lanes())
                .containsExactly(new Lane(1, "10.0.0.1", link(30)), new Lane(2, "10.0.0.2", link(30)));

        assertThat(restarts).containsExactly(0);

        restarted.confirm();
        assertThat(engine.inForce(0)).isEqualTo(ALL);
    }

    @Test
    void aPodWithANewAddressIsCoveredOnceAllHaveFollowedIt() {
        Optional<String> moved = Optional.of("fd00::9");
        assertThat(engine.covers(0, moved)).isFalse();
        var replacement = new Container(0, 2, moved.get());
        assertThat(containers.get(1).latest.lanes()).contains(new Lane(0, moved.get(), link(10)));

        for (Container container : List.of(replacement, containers.get(1), containers.get(2))) {
            assertThat(engine.covers(0, moved)).isFalse();
            container.confirm();
        }
        assertThat(engine.covers(0, moved)).isTrue();
        assertThat(new Container(0, 1, "10.0.0.0").wanted).as("the old pod").isFalse();
        assertThat(restarts).isEmpty();
    }

    @Test
    void aReplicaIsDialedOnlyAtTheAddressThatIsShaped() {
        assertThat(engine.covers(0, Optional.of("10.0.0.0"))).isTrue();
        assertThat(engine.covers(0, Optional.of("10.96.0.7"))).isFalse();
    }

    @Test
    void anAddressThatPassesToAnotherPodLeavesItsOldLane() {
        assertThat(new Container(0, 2, "10.0.0.1").wanted).isTrue();

        assertThat(containers.get(2).latest.lanes()).containsExactly(new Lane(0, "10.0.0.1", link(10)));
    }

    @Test
    void aRefusalOfTheKernelOrALaterPodWithoutNetemFailsTheRun() {
        engine.heard(2, containers.get(2), new Notice.CannotShape("no memory"));
        var without = new Finding("10.0.0.9", Optional.of("no sch_netem"), Optional.empty());
        engine.connected(1, new Notice.Hello(2, "", Optional.of(without)), _ -> {});

        assertThat(failures)
                .containsExactly(
                        "netem cannot shape the links of the orchestrator: no memory",
                        "netem cannot shape the links of replica 1: no sch_netem");
    }

    private static Link link(int latencyMs) {
        return Link.PLAIN.withLatency(Duration.ofMillis(latencyMs));
    }

    private static Conditions delayed(long version, int latencyMs) {
        var links = Collections.nCopies(3, new Conditions.Outgoing(link(latencyMs), false));
        return new Conditions(version, false, 0, 0, List.of(), links);
    }
}

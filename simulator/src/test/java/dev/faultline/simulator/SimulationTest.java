package dev.faultline.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.faultline.clients.Noop;
import dev.faultline.clients.kv.KeyValue;
import dev.faultline.core.Catalog;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.results.RunEvent;
import dev.faultline.results.RunEvent.Ended;
import dev.faultline.results.RunEvent.Ending;
import dev.faultline.results.RunEvent.LoadEnded;
import dev.faultline.results.RunEvent.Offered;
import dev.faultline.results.SafetyCheck;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationTest {
    private static final long MILLI = 1_000_000;
    private static final long SECOND = 1000 * MILLI;
    private static final String STEADY = "workload: {rate: 100, arrivals: constant}";
    private static final String CUT_OFF_LEADER =
            "{name: cut, at: 1s, duration: 2s, partition: {groups: [[0], [1, 2]]}}";
    private static final Catalog CATALOG = new Catalog(List.of(new Sequencer()), List.of(new Noop(), new KeyValue()));

    private Recording recording;
    private SafetyCheck safety;
    private Simulation simulation;

    private static RunPlan plan(String bug, String spec, String... faults) {
        return Resources.parse(Source.of("test.yaml", """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: test}
                spec: {algorithm: {name: sequencer, parameters: {bug: %s}}, application: {name: kv}, warmup: 1s, seed: 1, faultSchedule: test, %s}
                ---
                apiVersion: faultline.dev/v1alpha1
                kind: FaultSchedule
                metadata: {name: test}
                spec: {faults: %s}
                """.formatted(bug, spec, List.of(faults))))
                .plan(new Planner(CATALOG));
    }

    private void start(RunPlan plan) {
        recording = new Recording();
        safety = new SafetyCheck();
        simulation = new Simulation(plan, CATALOG.deploy(plan.experiment()), safety.andThen(recording));
    }

    private void start(String spec, String... faults) {
        start(plan("none", spec, faults));
    }

    private void runToEnd() {
        simulation.advance(Duration.ofHours(1));
        recording.ended();
    }

    private long[] latencies() {
        return recording.latencies(_ -> true).toArray();
    }

    @Test
    void latencyIsTheSumOfTheLinksThatARequestCrosses() {
        start(STEADY + ", duration: 5s, network: {latency: 3ms, clients: {latency: 10ms}}");
        runToEnd();

        assertThat(recording.offered()).hasSize(500);
        assertThat(LongStream.of(latencies()))
                .hasSize(500)
                .allMatch(latency -> latency > 23 * MILLI + 3 * Costs.LINK
                        && latency < 23.05 * MILLI + 3 * (Costs.LINK + Costs.LINK_TIMER) + 2 * Costs.COLD_TURN);
        assertThat(recording.all(LoadEnded.class)).containsExactly(new LoadEnded(5 * SECOND));
        assertThat(safety.verdict()).isEqualTo(new SafetyCheck.Held());
    }

    @Test
    void aClosedLoopObeysLittlesLaw() {
        start("workload: {concurrency: 8}, duration: 5s, network: {latency: 10ms}");
        runToEnd();

        assertThat(LongStream.of(latencies()).sum() / (5.0 * SECOND)).isCloseTo(8, withinPercentage(1));
    }

    @ParameterizedTest
    @CsvSource({"constant, 0", "normal, 0.25", "uniform, 0.577", "poisson, 1"})
    void gapsHaveTheRatesMeanAndTheDistributionsDeviation(String arrivals, double deviation) {
        start("workload: {rate: 20000, arrivals: " + arrivals + "}, duration: 2s");
        runToEnd();

        long[] times = recording.offered();
        double squares = IntStream.range(1, times.length)
                .mapToDouble(i -> Math.pow((times[i] - times[i - 1]) / 50e3 - 1, 2))
                .sum();
        assertThat(times.length).isCloseTo(40_000, withinPercentage(2));
        assertThat(Math.sqrt(squares / times.length)).isCloseTo(deviation, within(0.03));
    }

    @Test
    void aStallShowsInTheLatencyOfEveryRequestThatWasDueInIt() {
        start("workload: {rate: 100, arrivals: constant, clients: 1}, duration: 5s", CUT_OFF_LEADER);
        runToEnd();

        assertThat(latencies()).hasSize(500);
        assertThat(LongStream.of(latencies())
                        .filter(latency -> latency > SECOND)
                        .count())
                .isBetween(100L, 103L);
    }

    @Test
    void theDrainEndsOnTimeWithTheFaultStillOn() {
        start(STEADY + ", duration: 2s, drain: 500ms", CUT_OFF_LEADER);
        runToEnd();

        assertThat(recording.offered()).hasSize(200);
        assertThat(latencies()).hasSize(100);
        assertThat(recording.ended()).isEqualTo(new Ended(2500 * MILLI, Ending.COMPLETED, ""));
    }

    @Test
    void aSeedDecidesEverything() {
        String spec = "workload: {rate: 300}, duration: 3s, network: {latency: 2ms, jitter: 1ms, loss: 1%}";
        String fault = "{name: a, at: 1s, target: {count: 1}, omission: {probability: 30%}}";
        start(spec, fault);
        runToEnd();
        long[] first = latencies();

        start(spec, fault);
        while (!simulation.run().ended()) {
            simulation.advance(Duration.ofMillis(7));
        }

        assertThat(latencies()).isNotEmpty().isEqualTo(first);
    }

    @Test
    void aLiveRunIsWrittenDownSoThatItRunsAgainTheSame() {
        start(STEADY);
        simulation.advance(Duration.ofMillis(2005));
        simulation.run().edit(plan("none", STEADY.replace("100", "250") + ", network: {latency: 4ms}"), Duration.ZERO);
        simulation.advance(Duration.ofSeconds(2));
        assertThat(simulation.run().progress().throughput()).isEqualTo(250);
        assertThat(simulation.run().progress().p50Ms()).isCloseTo(4.25, within(0.1));
        simulation
                .run()
                .edit(
                        plan("none", STEADY.replace("100", "250") + ", network: {latency: 4ms}, stop: true"),
                        Duration.ZERO);
        runToEnd();
        long[] live = latencies();
        assertThat(recording.ended().ending()).isEqualTo(Ending.COMPLETED);

        start(recording.all(RunEvent.Replayable.class).toList().getLast().plan());
        runToEnd();

        assertThat(latencies()).hasSize(601).isEqualTo(live);
    }

    @Test
    void anInterruptCompletesAnOpenEndedRunAndCutsATimedOneShort() {
        for (String spec : List.of(STEADY, STEADY + ", duration: 60s")) {
            start(spec);
            simulation.advance(Duration.ofMillis(3005));
            simulation.run().interrupt();
            runToEnd();

            assertThat(recording.all(LoadEnded.class))
                    .singleElement()
                    .satisfies(end -> assertThat(end.atNs()).isCloseTo(2005 * MILLI, within(MILLI / 10)));
            assertThat(latencies()).hasSameSizeAs(recording.offered());
            assertThat(recording.ended().ending())
                    .isEqualTo(spec.contains("duration") ? Ending.INTERRUPTED : Ending.COMPLETED);
        }
    }

    @Test
    void aRunThatIsStoppedFromTheStartOffersNothing() {
        start("stop: true");
        runToEnd();

        assertThat(recording.all(Offered.class)).isEmpty();
    }

    @Test
    void theSafetyCheckNamesTheFirstPositionThatDiffers() {
        start(plan("reorder", STEADY + ", duration: 1s"));
        runToEnd();

        assertThat(safety.verdict())
                .isInstanceOfSatisfying(
                        SafetyCheck.Violated.class,
                        violation -> assertThat(violation.position()).isEqualTo(21));
    }

    @Test
    void anExceptionFailsTheRunAndNamesItsReplicaAndEvent() {
        start(plan("throw", STEADY + ", duration: 1s"));
        runToEnd();

        assertThat(recording.ended().ending()).isEqualTo(Ending.FAILED);
        assertThat(recording.ended().detail())
                .contains("Replica 2", "message Ordered", "broken on purpose", "Sequencer");
    }

    @Test
    void aReplicaThatIsDownFromTheStartHoldsUpNeitherTheRunNorTheVerdict() {
        start(STEADY + ", duration: 1s", "{name: a, at: start, target: {replicas: [2]}, crash: {}}");
        runToEnd();

        assertThat(latencies()).hasSize(100);
        assertThat(safety.verdict()).isEqualTo(new SafetyCheck.Held());
    }

    @Test
    void messageCountsAddUp() {
        start(STEADY + ", duration: 3s", "{name: a, at: 2s, target: {replicas: [2]}, omission: {}}");
        runToEnd();

        List<RunEvent.Traffic> ordered = recording
                .all(RunEvent.Traffic.class)
                .filter(traffic -> traffic.type().equals("Ordered"))
                .toList();
        assertThat(ordered.stream().mapToLong(RunEvent.Traffic::sent).sum()).isEqualTo(800);
        assertThat(ordered.stream().mapToLong(RunEvent.Traffic::received).sum()).isEqualTo(700);
        assertThat(ordered.stream().mapToLong(RunEvent.Traffic::omitted).sum()).isEqualTo(100);
    }
}

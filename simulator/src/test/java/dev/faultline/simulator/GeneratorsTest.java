package dev.faultline.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.faultline.clients.kv.KeyValue;
import dev.faultline.core.Catalog;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.status.Summary;
import dev.faultline.results.RunEvent;
import dev.faultline.results.RunEvent.Confirmed;
import dev.faultline.results.RunEvent.Ended;
import dev.faultline.results.RunEvent.Offered;
import dev.faultline.results.SafetyCheck;
import dev.faultline.results.Scores;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three load generators, of which two have clocks that are hours off. */
class GeneratorsTest {
    private static final long MILLI = 1_000_000;
    private static final long SECOND = 1000 * MILLI;
    private static final long NUMBERS_PER_GENERATOR = 100_000_000_000_000L;
    private static final String STEADY = "workload: {rate: 300, arrivals: constant, generators: 3}";
    private static final Catalog CATALOG = new Catalog(List.of(new Sequencer()), List.of(new KeyValue()));

    private Recording recording;
    private SafetyCheck safety;
    private Scores scores;
    private Simulation simulation;

    private static RunPlan plan(String spec, String... faults) {
        return Resources.parse(Source.of("test.yaml", """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: test}
                spec: {algorithm: {name: sequencer}, application: {name: kv, parameters: {keys: 4}}, warmup: 500ms, seed: 1, faultSchedule: test, %s}
                ---
                apiVersion: faultline.dev/v1alpha1
                kind: FaultSchedule
                metadata: {name: test}
                spec: {faults: %s}
                """.formatted(spec, List.of(faults))))
                .plan(new Planner(CATALOG));
    }

    private void start(String spec, String... faults) {
        RunPlan plan = plan(spec, faults);
        recording = new Recording();
        safety = new SafetyCheck();
        scores = new Scores();
        simulation = new Simulation(
                plan, CATALOG.deploy(plan.experiment()), safety.andThen(scores).andThen(recording));
    }

    private Ended runToEnd() {
        simulation.advance(Duration.ofHours(1));
        assertThat(recording.all(Confirmed.class).map(Confirmed::atNs)).isSorted();
        return recording.ended();
    }

    private Scores.Figures runSafely() {
        Ended ended = runToEnd();
        assertThat(ended.ending()).as(ended.detail()).isEqualTo(RunEvent.Ending.COMPLETED);
        assertThat(safety.verdict()).isEqualTo(new SafetyCheck.Held());
        return scores.until(ended.drainedNs());
    }

    private LongStream latenciesOf(int generator) {
        return recording.latencies(done -> done.firstRequest() / NUMBERS_PER_GENERATOR == generator);
    }

    @ParameterizedTest
    @ValueSource(strings = {"constant", "poisson"})
    void togetherTheyOfferWhatOneWould(String arrivals) {
        String spec =
                "duration: 3s, workload: {rate: 300, arrivals: %s, stages: [{at: 1s, rate: 0}, {at: 2s, rate: 50}], generators: %d}";
        start(spec.formatted(arrivals, 1));
        runSafely();
        long[] alone = recording.offered();

        start(spec.formatted(arrivals, 3));

        assertThat(runSafely().unconfirmed()).isZero();
        assertThat(recording.offered()).hasSameSizeAs(alone);
        assertThat(recording.offered()).containsExactly(alone);
    }

    @Test
    void eachFeelsTheLinksOfTheClients() {
        start(STEADY + ", duration: 1s, network: {latency: 3ms, clients: {latency: 10ms}}");
        runSafely();

        for (int generator = 0; generator < 3; generator++) {
            assertThat(latenciesOf(generator))
                    .hasSize(100)
                    .allMatch(latency -> latency > 23 * MILLI
                            && latency < 23.1 * MILLI + 3 * (Costs.LINK + Costs.LINK_TIMER) + 2 * Costs.COLD_TURN);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"omission: {clients: true}", "network: {extraLatency: 1h, clients: true}"})
    void aFaultOnTheClientsLinksStallsAll(String fault) {
        start(STEADY + ", duration: 3s", "{name: f, at: 1s, duration: 900ms, " + fault + "}");

        assertThat(runSafely().longestStallNs().orElseThrow()).isBetween(890 * MILLI, 1010 * MILLI);
    }

    @Test
    void aClosedLoopKeepsItsConcurrencyAndSpreadsItOverTheRegions() {
        start(
                "workload: {concurrency: 4, generators: 3}, duration: 3s, network: {clients: {latency: 5ms}, regions: {names: [a, b], links: [{between: [a, b], latency: 20ms}]}}");
        runSafely();

        long inFlight = LongStream.range(0, 3)
                .flatMap(generator -> latenciesOf((int) generator))
                .sum();
        assertThat(inFlight / (3.0 * SECOND)).isCloseTo(4, withinPercentage(3));
        assertThat(recording
                        .all(Offered.class)
                        .filter(offer -> offer.intendedNs()[0] == -500 * MILLI)
                        .flatMap(offer -> LongStream.of(offer.intendedNs()).mapToObj(_ -> offer.site())))
                .containsExactlyInAnyOrder(0, 0, 1, 1);
        assertThat(latenciesOf(1)).isNotEmpty().allMatch(latency -> latency > 20 * MILLI);
    }

    @Test
    void allFollowALiveEditAndAStop() {
        start(STEADY);
        simulation.advance(Duration.ofMillis(1500));
        simulation.run().edit(plan(STEADY.replace("300", "900")), Duration.ZERO);
        simulation.advance(Duration.ofMillis(2100));
        assertThat(simulation.run().progress().throughput()).isCloseTo(900, withinPercentage(1));
        simulation.run().interrupt();

        assertThat(runSafely().unconfirmed()).isZero();
        assertThat((double) recording.offered().length).isCloseTo(300 + 2.1 * 900, withinPercentage(0.2));
    }

    @Test
    void requestsThatNeverFoundAClientAreAllCounted() {
        start(
                "workload: {rate: 300, arrivals: constant, clients: 3, generators: 3}, duration: 2s, drain: 1s",
                "{name: f, at: 1s, crash: {}}");

        assertThat(runSafely().unconfirmed()).isEqualTo(300);
        assertThat(recording.offered()).hasSize(600);
    }

    @Test
    void aLostGeneratorFailsTheRunAndLeavesSafetyUnknown() {
        start(STEADY + ", duration: 5s");
        simulation.advance(Duration.ofMillis(1505));
        simulation.run().generators().lost(2, "it broke");

        Ended ended = runToEnd();

        assertThat(ended.ending()).isEqualTo(RunEvent.Ending.FAILED);
        assertThat(ended.detail()).contains("Load generator 2 was lost", "it broke");
        assertThat(safety.verdict().safety()).isEqualTo(Summary.Safety.UNKNOWN);
    }

    @Test
    void moreGeneratorsThanTheApplicationCanShareAreRefused() {
        assertThatThrownBy(() -> plan("workload: {generators: 5}"))
                .hasMessageContainingAll("spec.workload.generators", "kv", "at most 4");
    }
}

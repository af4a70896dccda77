package dev.faultline.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.faultline.results.RunEvent;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole simulated runs measure the network that they asked for. */
class NetworkTest {
    private static final String RAFT = "algorithm: {name: raft}, replicas: 3, seed: 1, warmup: 3s, ";

    /** What the simulator adds to a round trip, as a real run does. */
    private static final long SOCKETS_AND_TIMERS_NS = 250_000;

    /** All replicas are near, and half of the clients far. */
    private static final String REGIONS = """
            network: {latency: 1ms, clients: {latency: 1ms}, regions: {names: [near, far],
              links: [{between: [near, far], latency: 50ms}], placement: {replicas: [near, near, near]}}}""";

    private static Trial run(String spec, String... faults) {
        return Trial.run(Trial.file(RAFT + spec, List.of(faults))).assertPassed();
    }

    private static Map<Integer, List<Double>> millisBySite(Trial trial) {
        Map<Long, Integer> sites = trial.all(RunEvent.Offered.class)
                .collect(Collectors.toMap(RunEvent.Offered::firstRequest, RunEvent.Offered::site));
        return trial.all(RunEvent.Confirmed.class)
                .filter(done -> done.intendedNs()[0] >= 0)
                .collect(Collectors.groupingBy(
                        done -> sites.get(done.firstRequest()),
                        Collectors.mapping(done -> (done.atNs() - done.intendedNs()[0]) / 1e6, Collectors.toList())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"rate: 100", "concurrency: 2"})
    void clientsSeeTheLatencyOfTheirOwnRegion(String load) {
        Map<Integer, List<Double>> millis = millisBySite(run("duration: 3s, workload: {" + load + "}, " + REGIONS));

        // To the replicas and back, and Raft's own round trip; a follower may answer no sooner than the leader.
        assertThat(millis.get(0)).allSatisfy(latency -> assertThat(latency).isBetween(4.0, 7.0));
        assertThat(millis.get(1)).allSatisfy(latency -> assertThat(latency).isBetween(102.0, 105.0));
        if (load.startsWith("rate")) {
            assertThat(millis.get(1).size()).isCloseTo(millis.get(0).size(), within(1));
        } else {
            assertThat(millis.get(1)).hasSizeBetween(28, 30);
        }
    }

    @Test
    void aRegionThatIsCutOffStallsOnlyItsOwnClients() {
        Map<Integer, List<Double>> millis = millisBySite(run(
                "duration: 3s, " + REGIONS,
                "{name: cut, at: 1s, duration: 1s, partition: {groups: [[near], [far]], clients: true}}"));

        assertThat(millis.get(0)).allMatch(latency -> latency < 7);
        assertThat(millis.get(1)).anyMatch(latency -> latency > 1000);
    }

    @Test
    void everyLinksRoundTripIsMeasuredBesideTheOneConfiguredAtTheTime() {
        Trial trial = run(
                "duration: 9s, " + REGIONS,
                "{name: far, at: 1s, duration: 4s, target: {replicas: [1]}, network: {latency: 400ms, peers: [2], direction: out}}",
                "{name: cut, at: 6s, duration: 2s, partition: {links: [[1, 2]]}}");

        assertThat(trial.all(RunEvent.RoundTrip.class)
                        .map(trip -> trip.node() + ">" + trip.peer() + " " + trip.configuredNs() / 1_000_000)
                        .distinct())
                .containsExactlyInAnyOrder(
                        "1>0 2", "2>0 2", "2>1 2", "2>1 401", "3>0 2", "3>1 2", "3>2 2", "4>0 100", "4>1 100",
                        "4>2 100");
        assertThat(trial.all(RunEvent.RoundTrip.class))
                .allSatisfy(trip ->
                        assertThat(trip.measuredNs() - trip.configuredNs()).isBetween(0L, SOCKETS_AND_TIMERS_NS));
    }

    @ParameterizedTest
    @CsvSource({"'near, far', 2400", "far, 1200"})
    void requestsThatOverflowALinkAreNotLostInSilence(String clients, int rate) {
        String spec = """
                algorithm: {name: minbft}, seed: 1, warmup: 0s, duration: 1s, drain: 0s,
                workload: {rate: %d, payloadBytes: 65536}, network: {regions: {names: [near, far],
                links: [{between: [near, far]}], placement: {replicas: [near, near, near], clients: [%s]}}}""".formatted(rate, clients);
        String delay = "{name: delay, target: {replicas: [2]}, network: {latency: 10s, direction: in, clients: true}}";

        Trial trial = Trial.run(Trial.file(spec, List.of(delay)));

        assertThat(trial.all(RunEvent.Warning.class))
                .anyMatch(warning -> warning.toString().contains("clients' links"));
    }

    @Test
    void longLinksUnderHeavyLoadAddTheirLatencyAndDropNothing() {
        Trial trial =
                run("duration: 2s, workload: {rate: 50000}, network: {latency: 100ms, clients: {latency: 100ms}}");

        assertThat(trial.all(RunEvent.Warning.class)).isEmpty();
        assertThat(trial.all(RunEvent.RoundTrip.class))
                .isNotEmpty()
                .allSatisfy(trip -> assertThat(trip.measuredNs() - 200_000_000).isBetween(0L, SOCKETS_AND_TIMERS_NS));
        assertThat(trial.percentile(50).toNanos()).isCloseTo(400_000_000, withinPercentage(2));
    }
}

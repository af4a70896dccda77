package dev.faultline.testkit.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.testkit.Trial;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the manual says of who proposes a request in TEE-Rider and Bullshark, and of when rounds run. */
class DagTest {
    private static final int REQUESTS = 200;

    @ParameterizedTest
    @ValueSource(strings = {"tee-rider", "bullshark"})
    void eachReplicaProposesItsShareAndNoMore(String algorithm) {
        assertThat(run(algorithm).peak("proposedBundles")).isEqualTo(REQUESTS / 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tee-rider", "bullshark"})
    void theOthersDivideTheShareOfASilentReplica(String algorithm) {
        Trial trial = run(algorithm, "{name: loss, at: 0s, target: {replicas: [0]}, crash: {}}");
        assertThat(trial.peak("proposedBundles")).isBetween(REQUESTS / 3L, REQUESTS / 3L + 5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tee-rider", "bullshark"})
    void aReplicaThatTakesPartAndWithholdsItsShareCensorsNothing(String algorithm) {
        Trial trial = run(
                algorithm,
                "{name: deaf, at: 0s, target: {replicas: [0]}, omission: {direction: in, clients: true, messages: [Request]}}");
        assertThat(trial.peak("proposedBundles")).isBetween(REQUESTS / 2 - 10L, REQUESTS / 2L);
        assertThat(trial.percentile(100)).isLessThan(Duration.ofMillis(200));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tee-rider", "bullshark"})
    void roundsStopWhenNothingWaits(String algorithm) {
        String spec =
                "algorithm: {name: %s}, replicas: 4, seed: 1, warmup: 0s, duration: 10s, workload: {rate: 0.5, arrivals: constant}"
                        .formatted(algorithm);
        assertThat(Trial.run(Trial.file(spec, List.of())).assertPassed().peak("round"))
                .isBetween(10L, 60L);
    }

    @Test
    void teeRiderWaitsForNoTimeoutWhenReplicasFallSilent() {
        Trial trial = run("tee-rider", "{name: loss, at: 1s, target: {replicas: [0]}, omission: {}}");
        assertThat(trial.percentile(100)).isLessThan(Duration.ofMillis(50));
        assertThat(trial.peak("skippedLeaders")).isPositive();
    }

    private static Trial run(String algorithm, String... faults) {
        String spec =
                "algorithm: {name: %s}, replicas: 4, seed: 1, warmup: 0s, duration: 4s, workload: {rate: 50, arrivals: constant}, network: {latency: 1ms, jitter: 200us}"
                        .formatted(algorithm);
        return Trial.run(Trial.file(spec, List.of(faults))).assertPassed();
    }
}

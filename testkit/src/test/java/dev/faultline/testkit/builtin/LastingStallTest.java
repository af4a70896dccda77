package dev.faultline.testkit.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.results.RunEvent;
import dev.faultline.testkit.Trial;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stalls that the algorithm of the paper would get over, and that nothing of ours may keep up. */
class LastingStallTest {
    /** To read the load takes two fifths of each core, so a retry of the whole backlog would take more than is left. */
    @Test
    void clientsLetSlowReplicasCatchUpAfterAnOutage() {
        String spec = "algorithm: {name: raft}, seed: 1, warmup: 1s, duration: 30s, workload: {rate: 200}";
        List<String> faults = List.of(
                "{name: slow, at: 0s, slow: {factor: 400}}",
                "{name: outage, at: 1s, duration: 10s, partition: {groups: [[0], [1], [2]]}}");

        Trial trial = Trial.run(Trial.file(spec, faults)).assertPassed();

        long requestsAtOneReplica = trial.all(RunEvent.Traffic.class)
                .filter(traffic -> traffic.replica() == 0 && traffic.type().equals("Request"))
                .mapToLong(RunEvent.Traffic::received)
                .sum();
        long bundles = trial.all(RunEvent.Offered.class).count();
        assertThat(requestsAtOneReplica).isBetween(bundles, bundles * 11 / 10);
        assertThat(trial.percentile(100)).isBetween(Duration.ofSeconds(10), Duration.ofSeconds(20));
    }

    /** When the loss ends, the present view has more than ten seconds left. PBFT asks again every 4 s. */
    @ParameterizedTest
    @CsvSource({"hotstuff, Proposal", "jolteon, Proposal", "pbft, PrePrepare"})
    void aTimeoutThatHasGrownDoesNotDelayTheRecovery(String algorithm, String proposal) {
        String spec = "algorithm: {name: %s}, seed: 1, warmup: 0s, duration: 2s, drain: 3m, workload: {rate: 5}"
                .formatted(algorithm);
        String fault = "{name: lose, at: 0s, duration: 34s, omission: {messages: [%s]}}".formatted(proposal);

        Trial trial = Trial.run(Trial.file(spec, List.of(fault))).assertPassed();

        assertThat(trial.percentile(100)).isBetween(Duration.ofSeconds(33), Duration.ofSeconds(39));
    }

    /** By the replicas' clocks a message takes 40 s. */
    @ParameterizedTest
    @ValueSource(strings = {"pbft", "jolteon"})
    void theViewTimeoutOutgrowsAViewChangeOfMinutes(String algorithm) {
        String spec = """
                algorithm: {name: %s, parameters: {leaderTimeout: 4s}}, seed: 1, warmup: 0s, duration: 1s, drain: 1m,
                  workload: {rate: 3}, network: {latency: 400ms}""".formatted(algorithm);

        Trial.run(Trial.file(spec, List.of("{name: fast, at: 0s, clock: {rate: 100}}")))
                .assertPassed();
    }
}

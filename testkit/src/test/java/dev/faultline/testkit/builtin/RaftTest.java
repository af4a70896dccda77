package dev.faultline.testkit.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.results.RunEvent;
import dev.faultline.testkit.Trial;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How Raft behaves beyond the scenarios of every algorithm, in virtual time. */
class RaftTest {
    private static final String ISOLATED_FOLLOWER =
            "{name: cut, at: 1s, duration: 5s, target: {replicas: [2]}, omission: {}}";
    private static final String DEAF_LEADER =
            "{name: deaf, at: 1s, duration: 10s, target: {replicas: [0]}, omission: {direction: in}}";

    private static Trial run(String parameters, String spec, String... faults) {
        String common =
                "algorithm: {name: raft, parameters: {%s}}, seed: 1, warmup: 1s, drain: 1m, ".formatted(parameters);
        return Trial.run(Trial.file(common + spec, List.of(faults))).assertPassed();
    }

    @ParameterizedTest
    @CsvSource({"3, 10, 20, 21", "4, 10, 20, 21", "3, 150, 20, 301"})
    void latencyIsOneRoundTripOfTheLeader(int replicas, int delayMillis, int rate, int limitMillis) {
        Trial trial = run(
                "",
                "replicas: %d, duration: 3s, network: {latency: %dms}, workload: {rate: %d}"
                        .formatted(replicas, delayMillis, rate));

        assertThat(trial.percentile(99)).isBetween(Duration.ofMillis(2L * delayMillis), Duration.ofMillis(limitMillis));
        assertThat(trial.leaders()).containsExactly(0);
    }

    @Test
    void aFollowerThatReturnsDeposesTheLeaderOnlyWithoutPreVote() {
        assertThat(run("preVote: true", "duration: 10s", ISOLATED_FOLLOWER).peak("term"))
                .isOne();
        assertThat(run("preVote: false", "duration: 10s", ISOLATED_FOLLOWER).leaders())
                .hasSizeGreaterThan(1);
    }

    @Test
    void aLeaderThatHearsNobodyIsReplacedOnlyWithCheckQuorum() {
        assertThat(run("checkQuorum: true", "duration: 3s", DEAF_LEADER).percentile(100))
                .isLessThan(Duration.ofSeconds(4));
        assertThat(run("checkQuorum: false", "duration: 3s", DEAF_LEADER).percentile(100))
                .isGreaterThan(Duration.ofMillis(9900));
    }

    @Test
    void aTimeoutBelowTheRoundTripGrowsUntilALeaderLasts() {
        Trial trial = run(
                "leaderTimeout: 50ms", "replicas: 5, duration: 20s, workload: {rate: 10}, network: {latency: 150ms}");

        assertThat(trial.percentile(25)).isLessThan(Duration.ofMillis(301));
    }

    @Test
    void oneSnapshotSufficesAlthoughTheLeaderTakesManyDuringItsTransfer() {
        Trial trial = run(
                "checkpointPeriod: 64",
                "duration: 12s, application: {name: kv}, workload: {rate: 200, payloadBytes: 4000}, network: {latency: 150ms}",
                "{name: away, at: 0s, duration: 6s, target: {replicas: [2]}, crash: {}}",
                "{name: gone, at: 10s, target: {replicas: [1]}, crash: {}}");

        assertThat(trial.peak("stateTransfers")).isOne();
        assertThat(trial.percentile(100)).isLessThan(Duration.ofMillis(600));
    }

    @Test
    void aWipedFollowerIsBeyondTheModelButCatchesUp() {
        Trial trial = run(
                "",
                "duration: 8s",
                "{name: wipe, at: 3s, duration: 1s, target: {replicas: [2]}, crash: {wipe: true}}",
                "{name: gone, at: 6s, target: {replicas: [1]}, crash: {}}");

        assertThat(trial.all(RunEvent.AssumptionsExceeded.class)).isNotEmpty();
        assertThat(trial.leaders()).containsExactly(0);
    }
}

package dev.faultline.testkit.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.testkit.Trial;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How HotStuff and Jolteon behave beyond the scenarios of every algorithm, in virtual time. */
class ChainedTest {
    private static final String LAN = "network: {latency: 200us}, workload: {rate: 100}, duration: 4s";
    private static final String CRASH = "{name: loss, at: 0s, target: {replicas: %s}, crash: {}}";

    private static Trial run(String algorithm, String parameters, String spec, String... faults) {
        String common = "algorithm: {name: %s, parameters: {%s}}, seed: 1, warmup: 1s, drain: 1m, "
                .formatted(algorithm, parameters);
        return Trial.run(Trial.file(common + spec, List.of(faults))).assertPassed();
    }

    @ParameterizedTest
    @CsvSource({"hotstuff, 7", "jolteon, 5"})
    void aLoneRequestTakesThePapersNumberOfDelays(String algorithm, int delays) {
        Trial trial =
                run(algorithm, "", "duration: 10s, network: {latency: 20ms}, workload: {rate: 1, arrivals: constant}");

        assertThat(trial.latencies())
                .isNotEmpty()
                .allSatisfy(latency -> assertThat(latency.toMillis()).isBetween(20L * delays, 20L * delays + 3));
        assertThat(trial.peak("timedOutRound")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hotstuff", "jolteon"})
    void leadersTakeTurnsWithoutATimeout(String algorithm) {
        Trial trial = run(algorithm, "", LAN);

        assertThat(trial.leaders()).startsWith(0, 1, 2, 3, 0, 1);
        assertThat(trial.peak("timedOutRound")).isZero();
    }

    @ParameterizedTest
    @CsvSource({"hotstuff, 4, [3]", "jolteon, 4, [3]", "hotstuff, 7, '[2, 5]'"})
    void oneRoundPerLeaderCommitsDespiteCrashes(String algorithm, int replicas, String lost) {
        Trial trial = run(algorithm, "roundsPerLeader: 1", LAN + ", replicas: " + replicas, CRASH.formatted(lost));

        assertThat(trial.percentile(100)).isLessThan(Duration.ofMillis(1100));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hotstuff", "jolteon"})
    void aDeadLeaderCostsTimeoutsInEveryRotationOnlyIfItIsNotSkipped(String algorithm) {
        String crash = CRASH.formatted("[3]");

        assertThat(run(algorithm, "", LAN, crash).percentile(70)).isLessThan(Duration.ofMillis(20));
        assertThat(run(algorithm, "skipSilentLeaders: false", LAN, crash).percentile(70))
                .isGreaterThan(Duration.ofMillis(500));
    }

    @Test
    void viewsDoNotRaceWhileNoThreeLeadersInARowAreInReach() {
        Trial trial = run(
                "hotstuff",
                "roundsPerLeader: 1",
                LAN + ", replicas: 6",
                "{name: cut, at: 0s, duration: 3s, partition: {groups: [[0, 2, 3, 5], [1, 4]]}}");

        // Each of the four may skip 12 views, and two skips end one. Timeouts end a few more; a race, thousands.
        assertThat(trial.peak("failedViews")).isBetween(1L, 4 * 12 / 2 + 8L);
        assertThat(trial.percentile(100)).isLessThan(Duration.ofSeconds(5));
    }

    @Test
    void fiveDeadLeadersInARowCostOneTimeout() {
        Trial trial = run(
                "jolteon",
                "roundsPerLeader: 1000000",
                "replicas: 16, duration: 2s, workload: {rate: 5}",
                CRASH.formatted("[0, 1, 2, 3, 4]"));

        assertThat(trial.percentile(100)).isLessThan(Duration.ofMillis(1100));
        assertThat(trial.leaders()).endsWith(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hotstuff", "jolteon"})
    void aTimeoutBelowTheRoundTripGrowsAndStays(String algorithm) {
        String spec = "workload: {rate: 0.5}, network: {latency: 150ms}, duration: ";
        long early = run(algorithm, "leaderTimeout: 50ms", spec + "10s").peak("failedViews");

        assertThat(early).isPositive();
        assertThat(run(algorithm, "leaderTimeout: 50ms", spec + "40s").peak("failedViews"))
                .isEqualTo(early);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hotstuff", "jolteon"})
    void aDeadLeaderDoesNotKeepTheTimeoutAtWhatOtherFaultsRaisedItTo(String algorithm) {
        Trial trial = run(
                algorithm,
                "roundsPerLeader: 1, skipSilentLeaders: false",
                "workload: {rate: 5}, duration: 60s",
                CRASH.formatted("[0]"),
                "{name: lost, at: 0s, duration: 6s, omission: {messages: [Proposal]}}");

        assertThat(trial.percentile(70)).as("one timeout in each rotation").isLessThan(Duration.ofMillis(1100));
    }
}

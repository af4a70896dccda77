package dev.faultline.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.benchmarks.Comparison.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    @Test
    void anOutcomeIsTheMedianOfItsRounds() {
        assertThat(Outcome.of("x", List.of(flat(10, 1), flat(500, 1), flat(20, 1)))
                        .throughput())
                .isEqualTo(20);
        assertThat(Outcome.of("x", List.of(flat(10, 1), flat(20, 1))).throughput())
                .isEqualTo(15);
    }

    @Test
    void oneRoundThatStillRoseMarksTheOutcome() {
        var rising = new Sample(List.of(100L, 100L, 110L, 120L), 1, 1, 1);

        assertThat(Outcome.of("x", List.of(flat(100, 1))).steady()).isTrue();
        assertThat(Outcome.of("x", List.of(flat(100, 1), rising)).steady()).isFalse();
    }

    @Test
    void peaksAreHeldAgainstAeronAndLatenciesAgainstTheBetterPeer() {
        var comparison = Comparison.of(
                "",
                List.of(
                        outcome("peak/raft", 200, 1),
                        outcome("peak/pbft", 160, 1),
                        outcome("peak/aeron", 100, 1),
                        outcome("light/raft", 1, 1),
                        outcome("light/aeron", 1, 10),
                        outcome("light/jraft", 1, 1.25)));

        assertThat(comparison.ratios())
                .containsExactly(
                        new Comparison.Ratio("peak/raft to peak/aeron", 2, "at least 3.0", Verdict.MISSED),
                        new Comparison.Ratio("peak/pbft to peak/aeron", 1.6, "at least 1.5", Verdict.MET),
                        new Comparison.Ratio("light/raft p50 to the better peer", 0.8, "at most 0.5", Verdict.MISSED),
                        new Comparison.Ratio("light/raft p99 to the better peer", 0.8, "at most 0.5", Verdict.MISSED),
                        new Comparison.Ratio("light/raft memory to 128 MiB", 1.0 / 128, "under 1", Verdict.MET));
    }

    @Test
    void noTargetIsMetAgainstAPeerThatStillRose() {
        var rising = Outcome.of("peak/aeron", List.of(new Sample(List.of(50L, 150L), 1, 1, 1)));

        assertThat(Comparison.of("", List.of(outcome("peak/raft", 400, 1), outcome("peak/pbft", 100, 1), rising))
                        .ratios())
                .extracting(Comparison.Ratio::verdict)
                .containsExactly(Verdict.UNSETTLED, Verdict.MISSED);
    }

    @Test
    void aLatencyIsNotComparedWithOnePeerAlone() {
        assertThat(Comparison.of("", List.of(outcome("light/raft", 1, 1), outcome("light/aeron", 1, 10)))
                        .ratios())
                .extracting(Comparison.Ratio::name)
                .containsExactly("light/raft memory to 128 MiB");
    }

    @Test
    void aReplicaOf128MiBIsTooLarge() {
        var large = Outcome.of("light/raft", List.of(flat(1, 1).withReplicaMiB(128)));

        assertThat(Comparison.of("", List.of(large)).ratios())
                .extracting(Comparison.Ratio::verdict)
                .containsExactly(Verdict.MISSED);
    }

    private static Outcome outcome(String name, long perSecond, double latencyMs) {
        return Outcome.of(name, List.of(flat(perSecond, latencyMs)));
    }

    private static Sample flat(long perSecond, double latencyMs) {
        return new Sample(List.of(perSecond, perSecond), latencyMs, latencyMs, 1);
    }
}

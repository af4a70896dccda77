package dev.faultline.core.link;

import static dev.faultline.core.link.LinkRig.MICROS;
import static dev.faultline.core.link.LinkRig.MILLIS;
import static dev.faultline.core.link.LinkRig.SECONDS;
import static dev.faultline.core.link.LinkRig.jittery;
import static dev.faultline.core.link.LinkRig.limited;
import static dev.faultline.core.link.LinkRig.lossy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.faultline.model.plan.Link.Distribution;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is measured on a link is what was configured. The seeds are fixed. */
class LinkStatisticsTest {
    private static final int SAMPLES = 50_000;
    private static final long LATENCY = 10 * MILLIS;
    private static final long ROUND_TRIP = 2 * LATENCY;
    private static final long TIMEOUT = ROUND_TRIP + 200 * MILLIS;

    /** The tolerances are about three standard errors, which a long tail makes larger. */
    @ParameterizedTest
    @CsvSource({"NORMAL, 1", "UNIFORM, 1", "PARETO, 4"})
    void jitterIsTheStandardDeviationAroundTheLatency(Distribution distribution, double percent) {
        long[] delays = new LinkRig(1, jittery(LATENCY, MILLIS, distribution)).sparseDelays(SAMPLES, 4);

        double mean = LongStream.of(delays).average().orElseThrow();
        double variance = LongStream.of(delays)
                .mapToDouble(delay -> Math.pow(delay - mean, 2))
                .average()
                .orElseThrow();
        assertThat(mean).isCloseTo(LATENCY, within(4 * MILLIS / Math.sqrt(SAMPLES)));
        assertThat(Math.sqrt(variance)).isCloseTo(MILLIS, withinPercentage(percent));
    }

    /** The shares are each distribution's cumulative function, at that many deviations from its mean. */
    @ParameterizedTest
    @CsvSource({
        "NORMAL, -2, 0.02275", "NORMAL, 0, 0.5", "NORMAL, 1, 0.84134", "NORMAL, 3, 0.99865",
        "UNIFORM, -1.74, 0", "UNIFORM, 0, 0.5", "UNIFORM, 1, 0.78868", "UNIFORM, 1.74, 1",
        "PARETO, -0.66, 0", "PARETO, 0, 0.70072", "PARETO, 5, 0.99310", "PARETO, 11.32, 1"
    })
    void jitterHasTheShapeOfItsDistribution(Distribution distribution, double deviations, double share) {
        long[] delays = new LinkRig(2, jittery(LATENCY, MILLIS, distribution)).sparseDelays(SAMPLES, 4);

        assertShare(delays, delay -> delay < LATENCY + deviations * MILLIS, share);
    }

    @Test
    void aNegativeDrawIsZero() {
        long[] delays = new LinkRig(3, jittery(MILLIS, MILLIS, Distribution.NORMAL)).sparseDelays(SAMPLES, 4);

        assertShare(delays, delay -> delay == 0, 0.15866);
    }

    @Test
    void jitterUnderLoadKeepsTheOrderAndSoRaisesTheMean() {
        var rig = new LinkRig(4, jittery(LATENCY, MILLIS, Distribution.NORMAL));
        long gap = 20 * MICROS;
        for (int i = 0; i < SAMPLES; i++) {
            rig.send(1, 4);
            rig.advance(gap);
        }
        rig.drain();

        assertThat(rig.numbers(1)).hasSize(SAMPLES).isSorted();
        double mean = rig.arrivals.stream()
                .mapToLong(arrival -> arrival.time() - arrival.number() * gap)
                .average()
                .orElseThrow();
        assertThat(mean).isBetween(LATENCY + 1.5 * MILLIS, LATENCY + 2.0 * MILLIS);
    }

    @ParameterizedTest
    @ValueSource(longs = {64_000, 100_000_000, 7_000_000_000L})
    void aBusyLinkCarriesItsBandwidth(long bitsPerSecond) {
        var rig = new LinkRig(5, limited(LATENCY, bitsPerSecond));
        var random = new SplittableRandom(5);
        long bits = 0;
        for (int i = 0; i < 2000; i++) {
            int bytes = random.nextInt(4, 5000);
            rig.send(1, bytes);
            bits += 8L * bytes;
        }
        rig.drain();

        assertThat((double) bits * SECONDS / (rig.now() - LATENCY))
                .isCloseTo((double) bitsPerSecond, withinPercentage(0.1));
    }

    @ParameterizedTest
    @CsvSource({"4, 1", "1448, 1", "1449, 2", "14480, 10"})
    void eachSegmentIsLostWithTheConfiguredProbability(int bytes, int segments) {
        long[] delays = new LinkRig(6, lossy(LATENCY, 0.02)).sparseDelays(SAMPLES / 5, bytes);

        assertShare(delays, delay -> delay > LATENCY, 1 - Math.pow(0.98, segments));
    }

    @Test
    void aLoneSegmentWaitsForTimeoutsThatDouble() {
        long[] delays = new LinkRig(7, lossy(LATENCY, 0.2)).sparseDelays(SAMPLES, 4);

        assertShare(delays, delay -> delay == LATENCY, 0.8);
        assertShare(delays, delay -> delay == LATENCY + TIMEOUT, 0.2 * 0.8);
        assertShare(delays, delay -> delay == LATENCY + 3 * TIMEOUT, 0.2 * 0.2 * 0.8);
        assertShare(delays, delay -> delay == LATENCY + 7 * TIMEOUT, 0.2 * 0.2 * 0.2 * 0.8);
    }

    @Test
    void aLaterSegmentRevealsALossWithinOneRoundTrip() {
        long[] delays = new LinkRig(8, lossy(LATENCY, 0.2)).sparseDelays(SAMPLES, 2 * Delays.SEGMENT_BYTES);

        // The first segment is lost once, and the second not at all.
        assertShare(delays, delay -> delay == LATENCY + ROUND_TRIP, 0.2 * 0.8 * 0.8);
    }

    @Test
    void theNextMessageRevealsALossWithinOneRoundTrip() {
        var rig = new LinkRig(9, lossy(LATENCY, 0.2));
        long[] delays = new long[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            long start = rig.now();
            rig.send(1, 4);
            rig.advance(MILLIS);
            rig.send(1, 4);
            rig.drain();
            delays[i] = rig.arrivals.get(2 * i).time() - start;
        }

        assertShare(delays, delay -> delay == LATENCY, 0.8);
        assertShare(delays, delay -> delay == MILLIS + ROUND_TRIP + LATENCY, 0.2 * 0.8);
    }

    /** Allows four standard errors. */
    private static void assertShare(long[] delays, LongPredicate which, double expected) {
        double share = (double) LongStream.of(delays).filter(which).count() / delays.length;
        assertThat(share).isCloseTo(expected, within(4 * Math.sqrt(expected * (1 - expected) / delays.length)));
    }
}

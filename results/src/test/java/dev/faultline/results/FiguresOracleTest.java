package dev.faultline.results;

import static dev.faultline.results.RandomRun.NEVER;
import static dev.faultline.results.RandomRun.millis;
import static dev.faultline.results.RandomRun.percentileMs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.faultline.model.status.Summary;
import dev.faultline.results.RandomRun.Request;
import dev.faultline.results.RandomRun.Stall;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FiguresOracleTest {
    @TempDir
    Path dir;

    @Test
    void everyFigureEqualsItsPlainDefinition() throws IOException {
        for (long seed = 0; seed < Long.getLong("seeds", 300); seed++) {
            var run = new RandomRun(seed);
            Summary summary = run.script.figures(dir);
            try {
                assertRequests(run, summary);
                assertStalls(run, summary);
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
    }

    private static void assertRequests(RandomRun run, Summary summary) {
        List<Request> measured = run.measured();
        long unconfirmed = measured.stream()
                .filter(request -> request.confirmed() == NEVER)
                .count();
        assertThat(summary.requests())
                .isEqualTo(new Summary.RequestCounts(measured.size(), measured.size() - unconfirmed, unconfirmed));
        long inDuration = run.all.stream()
                .filter(request -> request.confirmed() >= 0 && request.confirmed() < run.duration)
                .count();
        assertThat(summary.throughput())
                .isCloseTo((double) inDuration / millis(run.duration) * 1000, withinPercentage(1e-10));
        assertThat(summary.latencyMs().p50()).isEqualTo(percentileMs(measured, 500));
        assertThat(summary.latencyMs().p99()).isEqualTo(percentileMs(measured, 990));
        assertThat(summary.latencyMs().p999()).isEqualTo(percentileMs(measured, 999));
        assertThat(summary.latencyMs().max()).isEqualTo(percentileMs(measured, 1000));
        if (unconfirmed > 0 || measured.isEmpty()) {
            assertThat(summary.latencyMs().mean()).isNull();
        } else {
            long total = measured.stream()
                    .mapToLong(request -> request.confirmed() - request.intended())
                    .sum();
            assertThat(summary.latencyMs().mean()).isCloseTo(millis(total) / measured.size(), within(1e-9));
        }
        assertThat(summary.timeline()).isEqualTo(run.timeline());
    }

    private static void assertStalls(RandomRun run, Summary summary) {
        assertThat(summary.longestStallMs()).isEqualTo(lengthMs(run.longestStall()));
        assertThat(summary.faults()).hasSameSizeAs(run.faults);
        for (int i = 0; i < run.faults.size(); i++) {
            RandomRun.Fault fault = run.faults.get(i);
            Optional<Stall> longest = run.longestStall(fault);
            assertThat(summary.faults().get(i).stallMs()).isEqualTo(lengthMs(longest));
            Stall stall = longest.orElse(new Stall(fault.applied(), fault.applied(), 0, false));
            assertThat(summary.faults().get(i).recoveryMs())
                    .isEqualTo(stall.open() ? null : millis(stall.end() - fault.applied()));
        }
    }

    private static Double lengthMs(Optional<Stall> longest) {
        return longest.map(stall -> millis(stall.end() - stall.start())).orElse(null);
    }

    @Test
    void aRankIsExactAmongValuesThatShareABucket() {
        long[] values = new SplittableRandom(1)
                .longs(20_000, 5_000_000_000L, 5_010_000_000L)
                .toArray();
        values[0] = 0;
        values[1] = Long.MAX_VALUE;
        long[] sorted = LongStream.of(values).sorted().toArray();
        var histogram = new Histogram();
        LongStream.of(values).forEach(histogram::add);

        for (int rank : new int[] {1, 2, 777, 10_000, 19_999, 20_000, 20_001}) {
            Histogram.Search search = histogram.search(rank);
            LongStream.of(values).forEach(search::add);
            assertThat(search.found()).isEqualTo(rank > sorted.length ? null : sorted[rank - 1]);
        }
    }
}

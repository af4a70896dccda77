package dev.faultline.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.core.Catalog;
import dev.faultline.results.RunEvent;
import dev.faultline.simulator.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Offers each algorithm ten times what its links can carry, in virtual time. The replicas' storage is on the heap, which must have 6 GiB. */
class OverloadBenchmark {
    private static final int SECONDS = 30;

    private long confirmed;

    @ParameterizedTest
    @ValueSource(strings = {"minbft", "pbft", "raft", "hotstuff", "jolteon", "tee-rider", "bullshark"})
    void atTenTimesItsCapacityAClusterKeepsItsThroughputAndHoldsNoMore(String algorithm) {
        long capacity = capacityOf(algorithm);

        Simulation overloaded = simulate(algorithm, "rate: " + 10 * capacity);
        overloaded.advance(Duration.ofSeconds(15));
        LongSummaryStatistics early = weigh(overloaded);
        confirmed = 0;
        LongSummaryStatistics late = weigh(overloaded);

        System.out.printf(
                "%s: capacity %d/s, overloaded %d/s, least held %d then %d MiB%n",
                algorithm, capacity, confirmed / SECONDS, early.getMin() >> 20, late.getMin() >> 20);
        assertThat(confirmed / SECONDS).isPositive().isBetween(capacity * 9 / 10, capacity * 2);
        // Whatever kept the backlog would grow by 90 MB a second, and a log that is never cut by 10.
        assertThat(late.getMin()).as("bytes, after %s", early).isLessThan(early.getMin() + (100 << 20));
    }

    private long capacityOf(String algorithm) {
        Simulation closedLoop = simulate(algorithm, "concurrency: 200");
        closedLoop.advance(Duration.ofSeconds(2));
        confirmed = 0;
        closedLoop.advance(Duration.ofSeconds(4));
        return confirmed / 4;
    }

    private Simulation simulate(String algorithm, String load) {
        String spec = """
                algorithm: {name: %s}, seed: 1, warmup: 0s, duration: 1h,
                network: {latency: 1ms, bandwidth: 80mbit}, workload: {%s, payloadBytes: 65536}
                """.formatted(algorithm, load);
        return Trial.simulate(Trial.file(spec, List.of()), Catalog.load(), event -> {
            if (event instanceof RunEvent.Confirmed batch) {
                confirmed += batch.intendedNs().length;
            } else if (event instanceof RunEvent.Ended ended) {
                throw new AssertionError(ended);
            }
        });
    }

    private static LongSummaryStatistics weigh(Simulation simulation) {
        var bytes = new LongSummaryStatistics();
        for (int second = 0; second < SECONDS; second++) {
            simulation.advance(Duration.ofSeconds(1));
            bytes.accept(RetainedSize.byField(simulation).values().stream()
                    .mapToLong(Long::longValue)
                    .sum());
        }
        return bytes;
    }
}

package dev.faultline.testkit.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.raft.RaftProvider;
import dev.faultline.testkit.RandomFaults;
import dev.faultline.testkit.Trial;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Times the calls of a user's test, each once and in a JVM that starts cold, as that test would. The CPU time is the whole
 * process's, so the JIT's counts. It runs only when named.
 */
class TestkitBenchmark {
    @Test
    void smallAndLargeInputs() {
        time("Trial, the first: 1,000 requests", () -> trial(10, 100, 0));
        time("Trial: 1,000 requests", () -> trial(10, 100, 0));
        time("Trial: 500,000 requests", () -> trial(50, 10_000, 0));
        time("Trial: 10,000 requests and 10 faults", () -> trial(1000, 10, 10));
        time("Trial: 10,000 requests and 10,000 faults", () -> trial(1000, 10, 10_000));
        time(
                "RandomFaults: 1 seed",
                () -> RandomFaults.of(new RaftProvider()).seeds(1, 1).check());
        time(
                "RandomFaults: 300 seeds",
                () -> RandomFaults.of(new RaftProvider()).check());
    }

    private static void trial(int seconds, int rate, int faults) {
        String spec =
                "algorithm: {name: raft}, seed: 1, warmup: 1s, duration: %ds, workload: {rate: %d}, network: {latency: 5ms}"
                        .formatted(seconds, rate);
        List<String> schedule = IntStream.range(0, faults)
                .mapToObj(i -> "{name: f%d, at: %dms, duration: 50ms, target: {count: 1}, omission: {}}"
                        .formatted(i, 1000L * seconds * i / faults))
                .toList();

        Trial trial = Trial.run(Trial.file(spec, schedule), new RaftProvider()).assertPassed();

        assertThat(trial.percentile(50)).isBetween(Duration.ofMillis(10), trial.percentile(99));
    }

    private static void time(String what, Runnable call) {
        Duration cpuBefore = SimulatorBenchmark.cpu();
        long began = System.nanoTime();
        call.run();
        System.out.printf(
                "%-42s %,6d ms, %,6d ms of CPU time%n",
                what,
                Duration.ofNanos(System.nanoTime() - began).toMillis(),
                SimulatorBenchmark.cpu().minus(cpuBefore).toMillis());
    }
}

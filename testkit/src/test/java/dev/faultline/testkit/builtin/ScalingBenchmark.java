package dev.faultline.testkit.builtin;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * What an event costs in clusters of different sizes, timed as by {@link SimulatorBenchmark}. The runs of an algorithm are
 * equally long, so that setting a replica up weighs the same in all. It runs only when named.
 */
class ScalingBenchmark {
    private static final Duration WARM_UP = Duration.ofSeconds(4);
    private static final int ROUNDS = 3;

    /** One test, since this module's run at the same time. */
    @Test
    void costOfAnEvent() {
        measure("raft", 30);
        measure("pbft", 1);
    }

    private static void measure(String algorithm, int seconds) {
        for (int replicas : List.of(31, 4)) {
            SimulatorBenchmark.run(SimulatorBenchmark.loaded(algorithm, replicas, seconds), WARM_UP);
        }
        for (int replicas : List.of(4, 31, 100)) {
            SimulatorBenchmark.Round median =
                    SimulatorBenchmark.median(SimulatorBenchmark.loaded(algorithm, replicas, seconds), ROUNDS);
            System.out.printf(
                    "%s, %3d replicas: %.2f us of CPU time an event, %,9.0f events a simulated second, %,.2f simulated seconds a second%n",
                    algorithm,
                    replicas,
                    1e6 / median.events(),
                    median.events() / median.simulatedSeconds(),
                    median.simulatedSeconds());
        }
    }
}

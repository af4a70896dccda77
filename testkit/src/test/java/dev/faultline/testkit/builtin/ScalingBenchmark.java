package dev.faultline.testkit.builtin;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * What an event costs in clusters of different sizes, timed as by {@link SimulatorBenchmark}. The runs of an algorithm are
 * equally long, so that setting a replica up weighs the same in all. It runs only when named.
 */
class ScalingBenchmark {

    private static final int ROUNDS = 3;

    /** One test, since this module's run at the same time. */
    @Test
    void costOfAnEvent() {
        measure("raft", 30, Duration.ofSeconds(9));
        // Most of its code is warm by then.
        measure("pbft", 1, Duration.ofSeconds(4));
    }

    private static void measure(String algorithm, int seconds, Duration warmUp) {
        for (int replicas : List.of(31, 4)) {
            SimulatorBenchmark.run(SimulatorBenchmark.loaded(algorithm, replicas, seconds), warmUp);
        }
        for (int replicas : List.of(4, 31, 100)) {
            // One run of the largest takes seconds.
            int rounds = replicas == 100 ? 1 : ROUNDS;
            SimulatorBenchmark.Round median =
                    SimulatorBenchmark.median(SimulatorBenchmark.loaded(algorithm, replicas, seconds), rounds);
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

package dev.faultline.cli;

import static dev.faultline.cli.MainTest.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.faultline.testkit.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares the simulated p50 with that of a real local run, for each algorithm or those of {@code -Dalgorithms}. It runs
 * only when named, and needs an idle machine.
 */
class FidelityBenchmark {
    private static final String LATENCY = System.getProperty("latency", "5ms");
    private static final String RATE = System.getProperty("rate", "100");

    @TempDir
    Path folder;

    static Stream<String> algorithms() {
        String named = System.getProperty("algorithms");
        return named == null ? EveryAlgorithmIT.algorithms() : Stream.of(named.split(","));
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void simulatedLatencyIsWithinATenthOfReal(String algorithm) throws IOException {
        double real = p50(algorithm, "local");
        double simulated = p50(algorithm, "sim");

        System.out.printf(
                "| `%s` | %.2f ms | %.2f ms | %+.1f%% |%n", algorithm, real, simulated, 100 * (simulated / real - 1));
        assertThat(simulated).isCloseTo(real, withinPercentage(10));
    }

    /** The simulator has no JIT. At the rate and latency under test, a real one would take minutes to settle. */
    private double p50(String algorithm, String backend) throws IOException {
        String spec = """
                algorithm: {name: %s}, seed: 1, warmup: 12s, duration: 13s,
                network: {latency: 100us}, workload: {rate: 2000, stages: [{at: 0s, rate: %s}]}""".formatted(algorithm, RATE);
        String links = "{name: links, network: {latency: %s}}".formatted(LATENCY);
        Path file = Files.writeString(folder.resolve("experiment.yaml"), Trial.file(spec, List.of(links)));
        String out = folder.resolve(backend).toString();
        execute("run", file.toString(), "--backend", backend, "--out", out).exited(0);
        String query = "SELECT median(latency_ns) / 1e6 AS p50 FROM requests WHERE intended_ns >= 5e9";
        return execute("query", out, query, "--json")
                .exited(0)
                .json()
                .at("/0/p50")
                .doubleValue();
    }
}

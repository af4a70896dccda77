package dev.faultline.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code faultline run} as a user calls it, at the algorithm's smallest size that tolerates one fault. */
record Faultline(Path command, String algorithm, List<String> settings) implements Contender {
    private static final String MEMORY = """
            SELECT max(last) / 1048576 AS mib
            FROM (SELECT arg_max(memory_bytes, at_ns) AS last FROM resources GROUP BY replica)""";

    @Override
    public Sample run(Load load, int warmupSeconds, int seconds, Path folder) throws IOException, InterruptedException {
        Path file = Files.writeString(folder.resolve("benchmark.yaml"), """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: benchmark}
                spec:
                  algorithm: {name: %s}
                  tolerate: 1
                  workload: {%s: %d, payloadBytes: %d}
                  warmup: %ds
                  duration: %ds
                """.formatted(
                        algorithm,
                        load.open() ? "rate" : "concurrency",
                        load.size(),
                        Load.PAYLOAD_BYTES,
                        warmupSeconds,
                        seconds));
        String result = folder.resolve("result").toString();
        var run = new ArrayList<>(List.of(command.toString(), "run", file.toString(), "--json", "--out", result));
        settings.forEach(setting -> run.add("--set=" + setting));
        try (var children = new Children(folder)) {
            JsonNode summary = children.ask(run);
            if (summary.requiredAt("/requests/unconfirmed").longValue() > 0) {
                throw new IOException("requests were never confirmed: " + summary.get("requests"));
            }
            return new Sample(
                    summary.required("timeline")
                            .valueStream()
                            .limit(seconds)
                            .map(second -> second.required("confirmed").longValue())
                            .toList(),
                    summary.requiredAt("/latencyMs/p50").doubleValue(),
                    summary.requiredAt("/latencyMs/p99").doubleValue(),
                    children.ask(List.of(command.toString(), "query", "--json", result, MEMORY))
                            .requiredAt("/0/mib")
                            .doubleValue());
        }
    }
}

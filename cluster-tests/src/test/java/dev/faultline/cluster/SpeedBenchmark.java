package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** How soon and how fast pods confirm requests. It needs the machine to itself. */
class SpeedBenchmark {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    private static final String PEAK =
            "algorithm: {name: raft}, replicas: 3, warmup: 15s, duration: 10s, workload: {concurrency: 20000, generators: %d}";

    @TempDir
    Path folder;

    /** Too long by the time that the status takes to show that the clock runs. */
    @Test
    void theFirstRequestIsConfirmedSoonAfterApply() throws IOException {
        long applied = System.nanoTime();
        NAMESPACE
                .apply("Experiment", "first", "algorithm: {name: pbft}, warmup: 0s, duration: 3s")
                .ok();
        NAMESPACE.awaitCondition("first", "Ready");
        Duration ready = Duration.ofNanos(System.nanoTime() - applied);
        finish("first");

        JsonNode first = Command.run(
                        "./faultline",
                        "query",
                        folder + "/first",
                        "--json",
                        "SELECT min(confirmed_ns) AS ns FROM requests")
                .json();
        Duration took = ready.plusNanos(first.get(0).get("ns").longValue());
        System.out.println("from apply to the first confirmation: at most " + took.toMillis() + " ms");
        assertThat(took).isLessThan(Duration.ofSeconds(20));
    }

    @Test
    void podsWithTwoGeneratorsComeNearTheLocalPeak() throws IOException {
        Path file = Files.writeString(folder.resolve("peak.yaml"), """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: peak}
                spec: {%s}
                """.formatted(PEAK.formatted(1)));
        double local =
                throughputOf(Command.run("./faultline", "run", file.toString(), "--json", "--out", folder + "/local")
                        .json());
        NAMESPACE.apply("Experiment", "peak", PEAK.formatted(2)).ok();
        double pods = throughputOf(finish("peak"));

        System.out.printf(
                "local: %,.0f requests/s; pods with two generators: %,.0f, or %.0f%%%n",
                local, pods, 100 * pods / local);
        assertThat(pods).isGreaterThanOrEqualTo(0.7 * local);
    }

    private JsonNode finish(String experiment) throws IOException {
        NAMESPACE.awaitCondition(experiment, "Complete");
        JsonNode summary = NAMESPACE.fetchSummary(experiment, folder.resolve(experiment));
        NAMESPACE.awaitNone("pods");
        return summary;
    }

    private static double throughputOf(JsonNode summary) {
        assertThat(summary.path("passed").asBoolean()).as("%s", summary).isTrue();
        return summary.path("throughput").asDouble();
    }
}

package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A second load generator in a pod of its own. */
class GeneratorsIT {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    private static final String GENERATORS = "app.kubernetes.io/component=generator";

    @TempDir
    Path folder;

    @Test
    void twoGeneratorsMakeOneResultAndKeepItWhenTheExperimentIsDeleted() throws IOException {
        start("both", "network: {clients: {latency: 20ms}}");
        assertThat(NAMESPACE.list("pods", GENERATORS + ",faultline.dev/experiment=both"))
                .singleElement()
                .satisfies(pod -> assertThat(
                                pod.at("/spec/automountServiceAccountToken").asBoolean(true))
                        .isFalse());

        NAMESPACE
                .kubectl("delete", "experiment", "both", "--cascade=foreground", Namespace.TIMEOUT)
                .ok();

        Path result = folder.resolve("both");
        JsonNode summary = NAMESPACE.fetchSummary("both", result);
        assertThat(summary.path("passed").asBoolean()).as("%s", summary).isTrue();
        JsonNode shares = Command.run(
                        "./faultline",
                        "query",
                        result.toString(),
                        "--json",
                        "SELECT count(latency_ns) AS confirmed, min(latency_ns) AS fastest FROM requests GROUP BY request // 100_000_000_000_000")
                .json();
        assertThat(shares).hasSize(2).allSatisfy(share -> {
            assertThat(share.path("confirmed").asLong()).isPositive();
            assertThat(share.path("fastest").asLong()).isGreaterThanOrEqualTo(40_000_000);
        });
    }

    @Test
    void aDeletedGeneratorFailsTheRun() {
        start("lost", "network: {engine: userspace}");

        NAMESPACE
                .kubectl(
                        "delete", "pods", "--selector=" + GENERATORS + ",faultline.dev/experiment=lost", "--wait=false")
                .ok();

        NAMESPACE.awaitCondition("lost", "Complete");
        JsonNode status = NAMESPACE.status("lost");
        assertThat(status.path("phase").asText()).as("%s", status).isEqualTo("Failed");
        assertThat(status.path("message").asText()).contains("Load generator 1 was lost", "its pod was terminated");
    }

    private static void start(String name, String network) {
        NAMESPACE
                .apply(
                        "Experiment",
                        name,
                        "algorithm: {name: raft}, replicas: 1, tolerate: 0, application: {name: kv}, warmup: 0s, workload: {rate: 100, generators: 2}, "
                                + network)
                .ok();
        NAMESPACE.awaitCondition(name, "Ready");
        eventually(() -> {
            JsonNode status = NAMESPACE.status(name);
            assertThat(status.findValue("throughput")).as("%s", status).isNotNull();
            assertThat(status.findValue("throughput").asDouble())
                    .as("%s", status)
                    .isPositive();
        });
    }
}

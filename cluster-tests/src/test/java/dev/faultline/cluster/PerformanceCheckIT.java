package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.TIMEOUT;
import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class PerformanceCheckIT {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    private static final String CHECK = "performancecheck/randtree";
    private static final String SECOND_WORKER = "batch.kubernetes.io/job-completion-index=1";
    private static final int RUNS = 20_000;

    @TempDir
    Path folder;

    @Test
    void theExampleSurvivesTheLossOfItsCoordinatorAndOfAWorkerAndIsFetched() throws IOException {
        NAMESPACE
                .kubectl("label", "namespace", NAMESPACE.name(), "pod-security.kubernetes.io/enforce=restricted")
                .ok();
        String example = Files.readString(Path.of("examples/randtree-check.yaml"));
        assertThat(apply(example.replace("250ms}", "250}")).refusal()).contains("needs its unit");
        apply(example.replace("jitter: 1ms", "jitter: 0.5ns")).ok();
        eventually(() -> assertThat(status().path("message").asText()).contains("network.jitter", "0.5ns"));
        assertThat(NAMESPACE.fetch("randtree", folder.resolve("early")).refusal())
                .contains("has not ended");

        apply(example.replace("runs: 5000", "runs: " + RUNS + "\n  workers: 2")).ok();
        eventually(() -> assertThat(jobs()).hasSize(1));
        String firstJob = jobs().getFirst();
        NAMESPACE
                .kubectl("delete", "pod", "--selector=app.kubernetes.io/component=coordinator", "--wait=false")
                .ok();
        eventually(() -> assertThat(jobs()).hasSize(1).doesNotContain(firstJob));
        String secondWorker = SECOND_WORKER + ",batch.kubernetes.io/job-name=" + jobs().getFirst();
        eventually(() -> assertThat(NAMESPACE.list("pods", secondWorker)).isNotEmpty());
        String lost = nameOf(NAMESPACE.list("pods", secondWorker).getFirst());
        NAMESPACE.kubectl("delete", "pod", lost, "--wait=false").ok();

        assertThat(NAMESPACE.patch(CHECK, "{\"runs\": 7}").refusal()).contains("cannot change");
        eventually(() -> assertThat(status().path("runs").asInt()).isPositive());
        NAMESPACE
                .kubectl("wait", "--for=condition=Complete", CHECK, "--timeout=220s")
                .ok();
        NAMESPACE
                .kubectl("wait", "--for=condition=Passed=False", CHECK, TIMEOUT)
                .ok();

        Path out = folder.resolve("result");
        assertThat(NAMESPACE.fetch("randtree", out).ok()).contains("Critical event");
        JsonNode job = NAMESPACE.list("jobs", "faultline.dev/run").getFirst();
        assertThat(job.at("/spec/completionMode").asText()).isEqualTo("Indexed");
        assertThat(job.at("/status/completedIndexes").asText()).isEqualTo("0,1");
        String replacement = nameOf(NAMESPACE.list("pods", secondWorker).getFirst());
        assertThat(replacement).isNotEqualTo(lost);
        assertThat(NAMESPACE.kubectl("logs", replacement).ok()).containsPattern("worker 1 searched [1-9]");

        JsonNode summary = Command.parse(Files.readString(out.resolve("check.json")));
        JsonNode status = status();
        assertThat(status.path("runs").asInt())
                .isEqualTo(summary.path("runs").asInt())
                .isEqualTo(RUNS);
        assertThat(status.path("anomalyCount")).isEqualTo(summary.path("anomalyCount"));
        assertThat(status.at("/result/anomalies/0/event")).isEqualTo(summary.at("/anomalies/0/divergence/event"));
        assertThat(out.resolve("report.html")).content().contains("The most similar normal run");
        Path reproducer = out.resolve(summary.at("/anomalies/0/reproducer").asText());
        NAMESPACE
                .kubectl("apply", "--dry-run=server", "--filename=" + reproducer)
                .ok();

        NAMESPACE.kubectl("delete", CHECK).ok();
        NAMESPACE.awaitNone("pods,jobs,secrets");
        assertThat(NAMESPACE.list("persistentvolumeclaims", "faultline.dev/run"))
                .hasSize(1);
    }

    private static Command apply(String manifest) {
        return Command.run(manifest, List.of("kubectl", "apply", "-n", NAMESPACE.name(), "-f", "-"));
    }

    private static JsonNode status() {
        return NAMESPACE.kubectl("get", CHECK, "--output=json").json().path("status");
    }

    private static List<String> jobs() {
        return NAMESPACE.list("jobs", "faultline.dev/run").stream()
                .map(PerformanceCheckIT::nameOf)
                .toList();
    }

    private static String nameOf(JsonNode object) {
        return object.at("/metadata/name").asText();
    }
}

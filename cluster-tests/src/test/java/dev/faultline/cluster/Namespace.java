package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A namespace of its own for one test class, in a cluster that has the chart. */
final class Namespace implements BeforeAllCallback, AfterAllCallback {
    static final String TIMEOUT = "--timeout=150s";

    /** For Helm: the node can pull no image. */
    static final String OFFLINE = "--values=scripts/lib/cluster/values.yaml";

    /** Selects its pod from among the chart's. */
    static final String OPERATOR = "app.kubernetes.io/component=operator";

    private static boolean installed;

    private final String name = "test-" + UUID.randomUUID().toString().substring(0, 8);

    @Override
    public void beforeAll(ExtensionContext context) {
        if (!installed) {
            Command.run(
                            "helm",
                            "upgrade",
                            "--install",
                            "faultline",
                            "./helm",
                            "--namespace=faultline",
                            "--create-namespace",
                            OFFLINE,
                            "--wait",
                            TIMEOUT)
                    .ok();
            installed = true;
        }
        kubectl("create", "namespace", name).ok();
        kubectl("wait", "--for=create", "serviceaccount/default", TIMEOUT).ok();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        kubectl("delete", "namespace", name, "--wait=false").ok();
    }

    String name() {
        return name;
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(500))
                .pollInSameThread()
                .untilAsserted(assertion);
    }

    Command kubectl(String... arguments) {
        return Command.run(
                "",
                Stream.concat(Stream.of("kubectl", "--namespace=" + name), Stream.of(arguments))
                        .toList());
    }

    /** @param spec the entries of a YAML flow mapping */
    Command apply(String kind, String resource, String spec, String... options) {
        String manifest = """
                apiVersion: faultline.dev/v1alpha1
                kind: %s
                metadata: {name: %s}
                spec: {%s}
                """.formatted(kind, resource, spec);
        return Command.run(
                manifest,
                Stream.concat(Stream.of("kubectl", "apply", "-n", name, "-f", "-"), Stream.of(options))
                        .toList());
    }

    Command applyMinBft(String experiment, String spec, String... options) {
        return apply("Experiment", experiment, "algorithm: {name: minbft}, " + spec, options);
    }

    Command patch(String resource, String specJson) {
        return kubectl("patch", resource, "--type=merge", "--patch={\"spec\": " + specJson + "}");
    }

    JsonNode status(String experiment) {
        return kubectl("get", "experiment", experiment, "--output=json").json().path("status");
    }

    void awaitCondition(String experiment, String condition) {
        Command wait = kubectl("wait", "--for=condition=" + condition, "experiment/" + experiment, TIMEOUT);
        assertThat(wait.status())
                .as(() -> condition + " in " + status(experiment))
                .isZero();
    }

    /** Returns the message that comes with it. */
    String awaitProblem(String experiment, String problem) {
        eventually(() -> {
            JsonNode status = status(experiment);
            assertThat(status.path("problem").asText()).as("%s", status).isEqualTo(problem);
        });
        return status(experiment).path("message").asText();
    }

    List<JsonNode> list(String kinds, String selector) {
        return kubectl("get", kinds, "--selector=" + selector, "--output=json")
                .json()
                .path("items")
                .valueStream()
                .toList();
    }

    String secretOf(String experiment) {
        return kubectl(
                        "get",
                        "secrets",
                        "--selector=faultline.dev/experiment=" + experiment,
                        "--output=go-template={{(index .items 0).data.secret | base64decode}}")
                .ok();
    }

    void awaitNone(String kinds) {
        eventually(() -> assertThat(kubectl("get", kinds, "--output=name").ok()).isEmpty());
    }

    Command fetch(String experiment, Path out) {
        return Command.run("./faultline", "fetch", experiment, "-n", name, "--out", out.toString());
    }

    /** Fetches a result, and returns its summary. */
    JsonNode fetchSummary(String experiment, Path out) throws IOException {
        fetch(experiment, out).ok();
        return Command.parse(Files.readString(out.resolve("summary.json")));
    }
}

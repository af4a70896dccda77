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
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A namespace of its own for one test class, or for one test, in a cluster that has the chart. */
final class Namespace implements BeforeAllCallback, AfterAllCallback, BeforeEachCallback, AfterEachCallback {
    static final String TIMEOUT = "--timeout=150s";

    /** For Helm: the node can pull no image. */
    static final String OFFLINE = "--values=scripts/lib/cluster/values.yaml";

    /** Selects its pod from among the chart's. */
    static final String OPERATOR = "app.kubernetes.io/component=operator";

    /** Entries of a spec that spare the node four JVMs, and the replicas' second compiler. */
    static final String LIGHT = "network: {engine: userspace}, pods: {jvmOptions: [\"-XX:TieredStopAtLevel=1\"]}";

    private static boolean installed;

    private final String name = "test-" + UUID.randomUUID().toString().substring(0, 8);

    private boolean isForOneTest;

    /** For a field that is not static. */
    static Namespace forEachTest() {
        var namespace = new Namespace();
        namespace.isForOneTest = true;
        return namespace;
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (isForOneTest) {
            beforeAll(context);
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (isForOneTest) {
            afterAll(context);
        }
    }

    private static synchronized void install() {
        if (!installed) {
            installChart();
            installed = true;
        }
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        install();
        kubectl("create", "namespace", name).ok();
        kubectl("wait", "--for=create", "serviceaccount/default", TIMEOUT).ok();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        kubectl("delete", "namespace", name, "--wait=false", "--ignore-not-found")
                .ok();
    }

    /** Installs or upgrades it, with its defaults but for these options. */
    static void installChart(String... options) {
        Stream<String> helm = Stream.of(
                "helm",
                "upgrade",
                "--install",
                "faultline",
                "./helm",
                "--namespace=faultline",
                "--create-namespace",
                OFFLINE,
                "--wait",
                TIMEOUT);
        Command.run("", Stream.concat(helm, Stream.of(options)).toList()).ok();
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
    static String manifest(String kind, String resource, String spec) {
        return """
                apiVersion: faultline.dev/v1alpha1
                kind: %s
                metadata: {name: %s}
                spec: {%s}
                """.formatted(kind, resource, spec);
    }

    Command apply(String kind, String resource, String spec, String... options) {
        return Command.run(
                manifest(kind, resource, spec),
                Stream.concat(Stream.of("kubectl", "apply", "-n", name, "-f", "-"), Stream.of(options))
                        .toList());
    }

    Command applyMinBft(String experiment, String spec, String... options) {
        return apply("Experiment", experiment, "algorithm: {name: minbft}, " + spec, options);
    }

    Command patch(String resource, String specJson) {
        return kubectl("patch", resource, "--type=merge", "--patch={\"spec\": " + specJson + "}");
    }

    /** @param resource an Experiment's name, or {@code KIND/NAME} */
    JsonNode status(String resource) {
        return get(resource).path("status");
    }

    private JsonNode get(String resource) {
        return kubectl("get", resource.contains("/") ? resource : "experiment/" + resource, "--output=json")
                .json();
    }

    /** Its status and its reason. */
    String condition(String resource, String type) {
        return status(resource)
                .path("conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals(type))
                .map(condition -> condition.path("status").asText() + " "
                        + condition.path("reason").asText())
                .collect(Collectors.joining());
    }

    /** The type and the reason of each. */
    List<String> events(String resource) {
        return eventsOf(get(resource))
                .map(event ->
                        event.path("type").asText() + " " + event.path("reason").asText())
                .toList();
    }

    private Stream<JsonNode> eventsOf(JsonNode resource) {
        String selector = "--field-selector=involvedObject.uid="
                + resource.at("/metadata/uid").asText();
        return kubectl("get", "events", selector, "--output=json")
                .json()
                .path("items")
                .valueStream();
    }

    void awaitCondition(String experiment, String condition) {
        Command wait = kubectl("wait", "--for=condition=" + condition, "experiment/" + experiment, TIMEOUT);
        assertThat(wait.status())
                .as(() -> condition + " in " + status(experiment))
                .isZero();
    }

    /** Returns the message that comes with it, which a condition and an Event must give too. */
    String awaitProblem(String resource, String problem) {
        JsonNode seen =
                awaitStatus(resource, status -> status.path("problem").asText().equals(problem));
        JsonNode message = seen.at("/status/message");
        Predicate<JsonNode> tellsIt = entry -> entry.path("reason").asText().equals(problem)
                && entry.path("message").equals(message);
        assertThat(seen.at("/status/conditions")).anyMatch(tellsIt);
        assertThat(eventsOf(seen)).anyMatch(tellsIt);
        return message.asText();
    }

    /** Until the run has confirmed requests for a while. */
    JsonNode awaitFigures(String experiment) {
        return awaitStatus(
                        experiment,
                        status -> status.at("/figures/elapsedSeconds").asInt() > 2
                                && status.at("/figures/throughput").asDouble() > 0)
                .at("/status/figures");
    }

    /** Returns the whole resource. */
    private JsonNode awaitStatus(String resource, Predicate<JsonNode> wanted) {
        var seen = new AtomicReference<JsonNode>();
        eventually(() -> {
            seen.set(get(resource));
            assertThat(wanted.test(seen.get().path("status")))
                    .as("what is awaited, in %s", seen.get().path("status"))
                    .isTrue();
        });
        return seen.get();
    }

    /** Returns once admission enforces it. */
    void limitPods(int pods) {
        kubectl("create", "quota", "pods", "--hard=pods=" + pods).ok();
        kubectl("wait", "--for=jsonpath={.status.used.pods}", "quota/pods", TIMEOUT)
                .ok();
    }

    /** Applies an experiment that waits for a schedule of its name, makes its claim meanwhile, and returns that. */
    String applyWithClaim(String experiment, String spec, String storageClass) {
        applyMinBft(experiment, "faultSchedule: " + experiment + ", " + spec).ok();
        String run =
                experiment + "-" + get(experiment).at("/metadata/uid").asText().substring(0, 8);
        create("""
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata:
                  name: %1$s-result
                  labels: {faultline.dev/run: %1$s}
                  annotations: {faultline.dev/experiment: %2$s}
                spec: {storageClassName: %3$s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """.formatted(run, experiment, storageClass));
        return "persistentvolumeclaim/" + run + "-result";
    }

    void create(String manifest) {
        Command.run(manifest, List.of("kubectl", "create", "-n", name, "-f", "-"))
                .ok();
    }

    /** The pod of the namespace's one run. */
    JsonNode orchestrator() {
        return pod("app.kubernetes.io/component=orchestrator");
    }

    JsonNode replica(int id) {
        return pod("faultline.dev/replica=" + id);
    }

    private JsonNode pod(String selector) {
        List<JsonNode> pods = list("pods", selector);
        assertThat(pods.size()).as("pods with %s", selector).isOne();
        return pods.getFirst();
    }

    Command shell(JsonNode pod, String script) {
        return kubectl("exec", pod.at("/metadata/name").asText(), "--", "sh", "-c", script);
    }

    String httpGet(JsonNode pod, String path) {
        String address = "/api/v1/namespaces/%s/pods/%s:8080/proxy/%s"
                .formatted(name, pod.at("/metadata/name").asText(), path);
        return kubectl("get", "--raw", address).ok();
    }

    /** The sum of the orchestrator's series that have these labels, of which there must be one. */
    double metric(String metric, String... labels) {
        return values(
                        httpGet(orchestrator(), "metrics"),
                        line -> line.startsWith("faultline_" + metric + "{")
                                && Stream.of(labels).allMatch(line::contains))
                .reduce(Double::sum)
                .orElseThrow(() -> new AssertionError("no series " + metric + List.of(labels)));
    }

    /** The sum of the series that match, at this path of the API server. */
    static double sum(String path, String series) {
        return values(
                        Command.run("kubectl", "get", "--raw", path).ok(),
                        Pattern.compile(series).asMatchPredicate())
                .sum();
    }

    private static DoubleStream values(String scrape, Predicate<String> series) {
        return scrape.lines()
                .filter(series)
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))));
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

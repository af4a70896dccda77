package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** What the operator and a run may do, and how one run fares while the chart is upgraded and removed. */
@Isolated
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SharedClusterIT {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    private static final String SMALL =
            "algorithm: {name: raft}, replicas: 1, tolerate: 0, network: {engine: userspace}, warmup: 0s";
    private static final String RUN = "faultline.dev/experiment=kept";

    private static final String NEXT = ":next";

    private static String key;

    @BeforeAll
    static void start() {
        NAMESPACE
                .kubectl("label", "namespace", NAMESPACE.name(), "pod-security.kubernetes.io/enforce=restricted")
                .ok();
        schedule("before");
        NAMESPACE.apply("Experiment", "kept", SMALL + ", faultSchedule: kept").ok();
        NAMESPACE.awaitCondition("kept", "Ready");
        key = key();
    }

    @AfterAll
    static void installAgain() {
        Operator.applyDefinitions();
        Namespace.installChart("--reset-values");
        assertThat(key())
                .as("the next installation can ask the runs of the last")
                .isEqualTo(key);
    }

    @Test
    @Order(1)
    void theOperatorReadsNoSecretButItsOwnAndGrantsNothing() {
        assertThat(operatorMay(NAMESPACE.name(), "create pods")).isTrue();
        assertThat(operatorMay("faultline", "get secrets/faultline-operator-key"))
                .isTrue();
        assertThat(List.of(
                        "get secrets",
                        "list secrets",
                        "watch secrets",
                        "update secrets",
                        "create serviceaccounts",
                        "create roles",
                        "create rolebindings",
                        "create pods --subresource=exec",
                        "delete persistentvolumeclaims",
                        "get nodes"))
                .noneMatch(request -> operatorMay("faultline", request));
    }

    @Test
    @Order(2)
    void nothingRunsAsRootOrCanWriteItsImageAndNoPodOfARunHasAToken() {
        String look = "id -u; grep -E '^[^ ]+ / ' /proc/mounts; grep CapEff /proc/self/status";
        String confined = "(?s)1000\n\\S+ / \\S+ ro,.*CapEff:\t0+\n";

        assertThat(Command.run(
                                "kubectl",
                                "exec",
                                "--namespace=faultline",
                                "deployment/faultline-operator",
                                "--",
                                "sh",
                                "-c",
                                look)
                        .ok())
                .matches(confined);
        assertThat(NAMESPACE.list("pods", RUN)).hasSize(2).allSatisfy(pod -> {
            assertThat(inside(pod, look)).matches(confined);
            assertThat(pod.at("/spec/volumes"))
                    .allMatch(volume -> volume.has("emptyDir") || volume.has("persistentVolumeClaim"));
        });
        assertThat(NAMESPACE.list("serviceaccounts,roles,rolebindings", RUN)).isEmpty();

        Command restricting = NAMESPACE.kubectl(
                "label", "namespace/faultline", "pod-security.kubernetes.io/enforce=restricted", "--dry-run=server");
        restricting.ok();
        assertThat(restricting.err())
                .as("the server warns of each of the chart's pods that would fail")
                .doesNotContain("violate");
    }

    /** The links on 7000 and 7001 have their own tests of the handshake. */
    @Test
    @Order(3)
    void aRunListensOnItsKnownPortsAndTellsAStrangerOnlyItsMetrics() {
        JsonNode orchestrator = pod("orchestrator");
        String stranger = "not the secret";

        assertThat(ports(orchestrator)).containsExactlyInAnyOrder(7000, 8080);
        assertThat(ports(pod("replica"))).containsExactlyInAnyOrder(7001, 8080);
        for (String path : List.of("api/state", "api/live", "api/controls", "api/edits", "api/openapi.json")) {
            assertThat(get(orchestrator, path, stranger)).as(path).isEqualTo(401);
            assertThat(get(orchestrator, path, NAMESPACE.secretOf("kept")))
                    .as(path)
                    .isEqualTo(200);
        }
        assertThat(get(orchestrator, "metrics", stranger)).isEqualTo(200);
        assertThat(get(pod("replica"), "healthz", stranger)).isEqualTo(200);
        assertThat(get(pod("replica"), "api/state", stranger)).isEqualTo(404);
    }

    @Test
    @Order(4)
    void aRunTakesNoVolumeAndNoSecretThatMerelyHasItsName() {
        NAMESPACE.apply("Experiment", "late", SMALL + ", faultSchedule: late").ok();
        String run = "late-"
                + NAMESPACE
                        .kubectl("get", "experiment/late", "--output=jsonpath={.metadata.uid}")
                        .ok()
                        .substring(0, 8);
        Command.run("""
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: %s-result}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
                """.formatted(run), List.of("kubectl", "create", "-n", NAMESPACE.name(), "-f", "-"))
                .ok();
        NAMESPACE
                .kubectl("create", "secret", "generic", run + "-secret", "--from-literal=secret=theirs")
                .ok();
        NAMESPACE.apply("FaultSchedule", "late", "faults: []").ok();

        assertThat(NAMESPACE.awaitProblem("late", "CreationRefused")).contains(run + "-result", "is not this run's");
        assertThat(NAMESPACE.list("pods", "faultline.dev/experiment=late")).isEmpty();

        NAMESPACE.kubectl("delete", "pvc", run + "-result").ok();
        assertThat(NAMESPACE.awaitProblem("late", "ContainerFailed")).contains("CreateContainerConfigError");
        NAMESPACE.kubectl("delete", "experiment/late").ok();
    }

    @Test
    @Order(5)
    void anUpgradeToNamedNamespacesKeepsTheRunGoingAlsoWhenOneOfThemIsDeleted() {
        String doomed = NAMESPACE.name() + "-doomed";
        NAMESPACE.kubectl("create", "namespace", doomed).ok();
        NAMESPACE
                .apply("Campaign", "begun", "suspend: true, template: {" + SMALL + ", duration: 1h}")
                .ok();
        eventually(
                () -> assertThat(NAMESPACE.condition("campaign/begun", "Ready")).isEqualTo("False Suspended"));
        List<String> before = containers();
        JsonNode operator = Operator.pod();
        Operator.editDefinition("experiments", "remove", "status/properties/leader");
        eventually(() -> assertThat(NAMESPACE.status("kept").has("leader")).isFalse());

        Command.run("sh", "-c", "helm show crds ./helm | kubectl apply --server-side --force-conflicts -f -")
                .ok();
        Command.run(
                        "helm",
                        "upgrade",
                        "faultline",
                        "./helm",
                        "--namespace=faultline",
                        "--reset-then-reuse-values",
                        "--wait",
                        Namespace.TIMEOUT,
                        "--set=operator.image=" + tagAsNext(imageOf(operator)),
                        "--set=runs.image=" + tagAsNext(imageOf(pod("orchestrator"))),
                        "--set=watchNamespaces={" + NAMESPACE.name() + "," + doomed + "}")
                .ok();
        awaitAnEdit("upgraded");

        assertThat(Operator.pod().at("/metadata/uid")).isNotEqualTo(operator.at("/metadata/uid"));
        assertThat(imageOf(Operator.pod())).endsWith(NEXT);
        assertThat(NAMESPACE.status("kept").has("leader")).isTrue();
        assertThat(operatorMay(doomed, "create pods")).isTrue();
        assertThat(List.of("list experiments", "list pods", "create pods", "create secrets"))
                .noneMatch(request -> operatorMay("default", request));
        assertThat(NAMESPACE.list("clusterroles,clusterrolebindings", "app.kubernetes.io/name=faultline"))
                .isEmpty();

        NAMESPACE.kubectl("delete", "namespace", doomed).ok();
        Command.run("kubectl", "delete", "pods", "--namespace=faultline", "--selector=" + Namespace.OPERATOR)
                .ok();
        awaitAnEdit("restarted");

        assertThat(containers()).hasSize(2).isEqualTo(before);
        NAMESPACE.patch("experiment/kept", "{\"stop\": true}").ok();
        NAMESPACE.awaitCondition("kept", "Passed");
        assertThat(NAMESPACE.status("kept").path("phase").asText()).isEqualTo("Succeeded");
    }

    @Test
    @Order(6)
    void afterItANewRunHasTheNewImageAndACampaignTheOneThatItBeganWith() {
        NAMESPACE.awaitNone("pods");
        NAMESPACE.patch("campaign/begun", "{\"suspend\": false}").ok();
        NAMESPACE.apply("Experiment", "new", SMALL).ok();

        eventually(() -> assertThat(NAMESPACE.list("pods", "faultline.dev/experiment!=new"))
                .hasSize(2)
                .noneMatch(pod -> imageOf(pod).endsWith(NEXT)));
        NAMESPACE.kubectl("delete", "campaign/begun").ok();
        NAMESPACE.awaitFigures("new");
        assertThat(NAMESPACE.list("pods", "faultline.dev/experiment=new"))
                .hasSize(2)
                .allMatch(pod -> imageOf(pod).endsWith(NEXT));
    }

    @Test
    @Order(7)
    void uninstallingKeepsTheRunAndItsResult(@TempDir Path out) throws IOException {
        Command.run("helm", "uninstall", "faultline", "--namespace=faultline", "--wait")
                .ok();
        JsonNode orchestrator = NAMESPACE
                .list("pods", "faultline.dev/experiment=new,app.kubernetes.io/component=orchestrator")
                .getFirst();
        assertThat(get(orchestrator, "healthz", "")).isEqualTo(200);

        NAMESPACE.kubectl("delete", "experiment/new").ok();
        JsonNode summary = NAMESPACE.fetchSummary("new", out.resolve("new"));

        assertThat(summary.path("passed").asBoolean()).as("%s", summary).isTrue();
        assertThat(NAMESPACE
                        .fetchSummary("kept", out.resolve("kept"))
                        .path("faults")
                        .findValuesAsText("name"))
                .containsExactly("before", "upgraded", "restarted");
    }

    /** To the node, the kubelet and the operator, another tag is another image. */
    private static String tagAsNext(String image) {
        String next = image.replaceFirst(":[^:]+$", NEXT);
        Command.run("ctr", "--namespace=k8s.io", "images", "tag", "--force", "docker.io/" + image, "docker.io/" + next)
                .ok();
        return next;
    }

    private static String imageOf(JsonNode pod) {
        return pod.at("/spec/containers/0/image").asText();
    }

    private static void schedule(String fault) {
        NAMESPACE
                .apply("FaultSchedule", "kept", "faults: [{name: " + fault + ", slow: {delay: 1us}}]")
                .ok();
    }

    private static void awaitAnEdit(String fault) {
        schedule(fault);
        eventually(() -> {
            JsonNode status = NAMESPACE.status("kept");
            assertThat(status.path("activeFaults").asText()).as("%s", status).isEqualTo(fault);
        });
    }

    private static boolean operatorMay(String namespace, String request) {
        Command answer = Command.run(("kubectl auth can-i --as=system:serviceaccount:faultline:faultline-operator -n "
                        + namespace + " " + request)
                .split(" "));
        assertThat(answer.out()).as("%s", answer).matches("(yes|no)\n");
        return answer.status() == 0;
    }

    private static String key() {
        String value = Command.run(
                        "kubectl",
                        "get",
                        "secret/faultline-operator-key",
                        "--namespace=faultline",
                        "--output=jsonpath={.data.key}")
                .ok();
        assertThat(value).isNotEmpty();
        return value;
    }

    private static JsonNode pod(String component) {
        return NAMESPACE
                .list("pods", RUN + ",app.kubernetes.io/component=" + component)
                .getFirst();
    }

    private static String inside(JsonNode pod, String script) {
        return NAMESPACE
                .kubectl("exec", pod.at("/metadata/name").asText(), "--", "sh", "-c", script)
                .ok();
    }

    private static Stream<Integer> ports(JsonNode pod) {
        String listening = "0A";
        return inside(pod, "cat /proc/net/tcp*")
                .lines()
                .map(line -> line.strip().split(" +"))
                .filter(socket -> socket[3].equals(listening))
                .map(socket -> Integer.parseInt(socket[1].split(":", -1)[1], 16));
    }

    private static int get(JsonNode pod, String path, String token) {
        var address = URI.create("http://" + pod.at("/status/podIP").asText() + ":8080/" + path);
        try (var http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            return http.sendAsync(
                            HttpRequest.newBuilder(address)
                                    .header("Authorization", "Bearer " + token)
                                    .build(),
                            HttpResponse.BodyHandlers.discarding())
                    .join()
                    .statusCode();
        }
    }

    /** A restarted container gets a new id. */
    private static List<String> containers() {
        return NAMESPACE.list("pods", RUN).stream()
                .flatMap(pod -> pod.findValuesAsText("containerID").stream())
                .toList();
    }
}

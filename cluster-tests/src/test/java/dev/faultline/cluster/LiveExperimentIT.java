package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The life of examples/live.yaml, step by step. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LiveExperimentIT {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    @TempDir
    static Path folder;

    private static final Prometheus prometheus = new Prometheus();

    @BeforeAll
    static void apply() {
        NAMESPACE.kubectl("apply", "-f", "examples/live.yaml").ok();
        NAMESPACE.awaitCondition("live", "Ready");
    }

    @Test
    @Order(1)
    void runsAnOrchestratorAndThreeReplicasWithTheirNetemContainers() {
        assertThat(NAMESPACE.list("pods", "app.kubernetes.io/component=orchestrator"))
                .hasSize(1);
        eventually(() -> assertThat(NAMESPACE.list("pods", "app.kubernetes.io/component=replica"))
                .hasSize(3)
                .allSatisfy(pod -> {
                    assertThat(pod.at("/status/initContainerStatuses/0/name").asText())
                            .isEqualTo("netem");
                    assertThat(pod.at("/status/initContainerStatuses/0/state").has("running"))
                            .isTrue();
                }));
        JsonNode status = NAMESPACE.status("live");
        assertThat(status.path("networkEngine").asText()).isEqualTo(Kernel.hasNetem() ? "netem" : "userspace");
        assertThat(status.path("message").asText().contains("no sch_netem")).isEqualTo(!Kernel.hasNetem());
    }

    @Test
    @Order(2)
    void kubectlShowsPhaseLeaderThroughputLatencyAndFaults() {
        eventually(() -> assertThat(NAMESPACE.kubectl("get", "experiments").ok())
                .containsPattern("NAME +PHASE +LEADER +THROUGHPUT +P99-MS +FAULTS .* AGE")
                .containsPattern("live +Running +[012] +[12]\\d\\d[.\\d]* +[\\d.]+ +slow-links "));
    }

    @Test
    @Order(3)
    void prometheusShowsAnEditThatRestartedNothing() {
        String median = "histogram_quantile(0.5, rate(" + series("request_latency_seconds_bucket") + "[4s]))";
        // A request crosses at least one link between replicas.
        eventually(() -> assertThat(prometheus.value(median)).isBetween(0.004, 0.1));
        List<String> before = containers();

        Command.run(
                        "env",
                        "KUBE_EDITOR=sed -i s/5ms/150ms/",
                        "kubectl",
                        "edit",
                        "faultschedule",
                        "live",
                        "-n",
                        NAMESPACE.name())
                .ok();

        eventually(() -> assertThat(prometheus.value(median)).isBetween(0.14, 1.0));
        assertThat(NAMESPACE.status("live").path("observedScheduleGeneration").asInt())
                .isEqualTo(2);
        assertThat(containers()).isEqualTo(before);
        assertThat(prometheus.values(series("replica_events_total", "change='started'")))
                .containsExactly(1.0, 1.0, 1.0);
    }

    @Test
    @Order(4)
    void theRateMayChangeAndTheReplicasMayNot() {
        NAMESPACE.patch("experiment/live", "{\"workload\": {\"rate\": 50}}").ok();

        eventually(() -> assertThat(prometheus.value("rate(" + series("requests_offered_total") + "[4s])"))
                .isBetween(30.0, 70.0));
        assertThat(NAMESPACE.patch("experiment/live", "{\"replicas\": 5}").refusal())
                .contains("spec.replicas", "cannot change");
    }

    @Test
    @Order(5)
    void thePageEditsTheResourcesUnlessItsScheduleIsShared() throws IOException, InterruptedException {
        try (var page = new Page(NAMESPACE, "live")) {
            assertThat(page.send("GET", "api/live", "")).startsWith("200 ").contains("slow-links", "Prepare");
            assertThat(page.send("PUT", "api/faults/nap", "{\"slow\": {\"delay\": \"1us\"}}"))
                    .startsWith("202 ");
            assertThat(page.send("PUT", "api/faults/bad", "{\"target\": {\"replicas\": [7]}, \"crash\": {}}"))
                    .startsWith("400 ")
                    .contains("out of range");
            assertThat(page.send("PUT", "api/load", "{\"rate\": 60}")).startsWith("202 ");

            assertThat(field("faultschedule/live", "faults[*].name")).isEqualTo("slow-links nap");
            assertThat(field("experiment/live", "workload.rate")).isEqualTo("60");
            eventually(() -> assertThat(activeFaults()).contains("nap"));

            NAMESPACE
                    .applyMinBft("other", "faultSchedule: live, pods: {nodeSelector: {none: such}}")
                    .ok();
            NAMESPACE.awaitProblem("other", "Unschedulable");
            assertThat(page.send("DELETE", "api/faults/nap", ""))
                    .startsWith("400 ")
                    .contains("other experiments share it");

            NAMESPACE
                    .kubectl("delete", "experiment", "other", "--cascade=foreground")
                    .ok();
            eventually(
                    () -> assertThat(page.send("DELETE", "api/faults/nap", "")).startsWith("202 "));
            eventually(() -> assertThat(activeFaults()).isEqualTo("slow-links"));
        }
    }

    private static String field(String resource, String path) {
        return NAMESPACE
                .kubectl("get", resource, "--output=jsonpath={.spec." + path + "}")
                .ok();
    }

    @Test
    @Order(6)
    void aBadEditIsReportedAndLeavesTheLastFaultsOn() {
        schedule("{name: far, target: {replicas: [7]}, crash: {}}");

        assertThat(NAMESPACE.awaitProblem("live", "EditRefused")).contains("spec.faults[0].target.replicas", "7");
        assertThat(activeFaults()).isEqualTo("slow-links");

        NAMESPACE.patch("experiment/live", "{\"faultSchedule\": \"lvie\"}").ok();
        eventually(
                () -> assertThat(NAMESPACE.awaitProblem("live", "EditRefused")).contains("lvie"));
        assertThat(activeFaults()).isEqualTo("slow-links");
        NAMESPACE.patch("experiment/live", "{\"faultSchedule\": \"live\"}").ok();
    }

    @Test
    @Order(7)
    void aCrashedLeaderIsReplacedAndComesBackInItsPod() {
        int leader = awaitLeader();
        String up = series("replica_up", "replica='" + leader + "'");
        List<String> before = containers();

        schedule("{name: crash-leader, target: {role: leader}, crash: {}}");

        eventually(() -> assertThat(prometheus.value(up)).isZero());
        eventually(() -> assertThat(NAMESPACE.status("live").path("leader").asInt(leader))
                .isNotEqualTo(leader));
        assertThat(activeFaults()).isEqualTo("crash-leader");
        awaitConfirmations();

        NAMESPACE.kubectl("delete", "faultschedule", "live").ok();

        NAMESPACE.awaitProblem("live", "ScheduleNotFound");
        eventually(() -> assertThat(prometheus.value(up)).isOne());
        assertThat(containers()).isEqualTo(before);
        schedule("");
    }

    @Test
    @Order(8)
    void aDeletedReplicaPodIsReplaced() {
        int follower = (awaitLeader() + 1) % 3;
        String starts = series("replica_events_total", "change='started'", "replica='" + follower + "'");
        double before = prometheus.value(starts);

        NAMESPACE
                .kubectl("delete", "pods", "-l", "faultline.dev/replica=" + follower, "--wait=false")
                .ok();

        eventually(() -> assertThat(prometheus.value(starts)).isEqualTo(before + 1));
        assertThat(NAMESPACE.list("pods", "app.kubernetes.io/component=replica"))
                .hasSize(3);
        awaitConfirmations();
    }

    @Test
    @Order(9)
    void deletionRemovesThePodsAndKeepsTheResult() throws IOException {
        Path out = folder.resolve("result");
        assertThat(NAMESPACE.fetch("live", out).refusal()).contains("still running", "stop");
        assertThat(out).doesNotExist();

        NAMESPACE.kubectl("delete", "-f", "examples/live.yaml").ok();
        JsonNode summary = NAMESPACE.fetchSummary("live", out);

        NAMESPACE.awaitNone("pods,secrets");
        assertThat(summary.path("backend").asText()).isEqualTo("kubernetes");
        assertThat(summary.path("safety").asText())
                .as("%s", summary.path("safetyDetail"))
                .isEqualTo("held");
        assertThat(summary.path("ending").asText()).isEqualTo("completed");
        assertThat(summary.path("faults").findValuesAsText("name")).containsOnlyOnce("crash-leader");
        assertThat(summary.path("leaderChanges").asInt()).isPositive();
    }

    private static int awaitLeader() {
        var leader = new AtomicInteger();
        eventually(() -> {
            leader.set(NAMESPACE.status("live").path("leader").asInt(-1));
            assertThat(leader).hasNonNegativeValue();
        });
        return leader.get();
    }

    private static String series(String metric, String... labels) {
        return "faultline_%s{namespace='%s', experiment='live', %s}"
                .formatted(metric, NAMESPACE.name(), String.join(", ", labels));
    }

    private static void schedule(String faults) {
        NAMESPACE.apply("FaultSchedule", "live", "faults: [" + faults + "]").ok();
    }

    private static String activeFaults() {
        return NAMESPACE.status("live").path("activeFaults").asText();
    }

    private static void awaitConfirmations() {
        double before = prometheus.value(series("requests_confirmed_total"));
        eventually(() ->
                assertThat(prometheus.value(series("requests_confirmed_total"))).isGreaterThan(before + 100));
    }

    /** A restarted container gets a new id. */
    private static List<String> containers() {
        List<String> ids = NAMESPACE.kubectl("get", "pods", "-o", "json").json().findValuesAsText("containerID");
        assertThat(ids)
                .as("two in the orchestrator's pod, and three in each replica's")
                .hasSize(11);
        return ids;
    }
}

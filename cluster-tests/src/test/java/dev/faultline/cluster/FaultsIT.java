package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults on pods. Most steps edit one run of Raft, whose timeout is so long that only a clock fault ends a term. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FaultsIT {
    private static final String PAUSE = "{name: freeze, target: {replicas: [1]}, pause: {}}";

    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    @TempDir
    static Path folder;

    @BeforeAll
    static void start() {
        schedule();
        NAMESPACE.apply("Experiment", "raft", """
                algorithm: {name: raft, parameters: {leaderTimeout: 10m, preVote: false}}, storage: {sync: true},
                  workload: {rate: 20}, faultSchedule: raft, warmup: 0s, drain: 1s,
                  pods: {jvmOptions: ["-XX:TieredStopAtLevel=1"]}""").ok();
        NAMESPACE.awaitCondition("raft", "Ready");
        awaitNewRequests();
    }

    /** The leader handles and writes each request, and so does a follower. */
    @ParameterizedTest
    @Order(1)
    @CsvSource(delimiter = '|', textBlock = """
            slow | delay: 10ms   | 0.03
            disk | latency: 50ms | 0.05
            """)
    void noRequestIsFasterThanTheFaultAllowsUntilItIsLifted(String kind, String field, String seconds) {
        impose("{name: %s, %1$s: {%s}}".formatted(kind, field));
        double fast = assertNoneIsConfirmedWithin(seconds);

        impose();
        eventually(() -> assertThat(confirmedWithin(seconds)).isGreaterThan(fast));
    }

    @Test
    @Order(2)
    void probesScrapesAndControlSurviveTotalLossAndAPause() {
        List<String> containers = containers();

        impose(PAUSE, "{name: blackout, network: {loss: 100%, clients: true}}");

        eventually(() -> assertThat(stoppedProcessesOf(1)).isOne());
        eventually(() -> assertThat(NAMESPACE.metric("requests_outstanding")).isGreaterThan(40));
        assertThat(NAMESPACE.list("pods", "faultline.dev/experiment=raft"))
                .hasSize(4)
                .allSatisfy(pod -> NAMESPACE.httpGet(pod, "healthz"));
        impose(PAUSE, "{name: echo, target: {replicas: [2]}, byzantine: {behavior: replay}}");
        awaitNewRequests();
        awaitNewRequests();
        assertThat(containers()).isEqualTo(containers);
    }

    @Test
    @Order(3)
    void faultsReturnOnAReplacedPodAndOnItsPeers() {
        impose(PAUSE, "{name: far, target: {replicas: [2]}, network: {latency: 100ms}}");

        Node.signal(NAMESPACE.replica(0), "netem", "SIGKILL");
        NAMESPACE
                .kubectl("delete", "pods", "-l", "faultline.dev/replica in (1, 2)", "--wait=false")
                .ok();
        eventually(() -> assertThat(Node.status(NAMESPACE.replica(0), "netem")
                        .path("restartCount")
                        .asInt())
                .isOne());
        eventually(() -> assertThat(NAMESPACE.metric("replica_events_total", "change=\"started\""))
                .isEqualTo(5));

        eventually(() -> assertThat(stoppedProcessesOf(1)).isOne());
        // A commit needs replica 2. With the delay on one of its links only, it would take 100 ms.
        assertNoneIsConfirmedWithin("0.15");
    }

    @Test
    @Order(4)
    void aClockThatJumpsFiresTheElectionTimer() {
        double term = NAMESPACE.metric("algorithm_metric", "name=\"term\"", "replica=\"2\"");

        impose(
                PAUSE,
                "{name: deaf, target: {replicas: [2]}, omission: {}}",
                "{name: jump, target: {replicas: [2]}, clock: {offset: 1h}}");

        eventually(() -> assertThat(NAMESPACE.metric("algorithm_metric", "name=\"term\"", "replica=\"2\""))
                .isGreaterThan(term));
    }

    @Test
    @Order(5)
    void aRunWithABadFaultAndAPausedReplicaDeletesAndLeavesItsResult() throws IOException {
        schedule(PAUSE, "{name: nobody, target: {replicas: [7]}, pause: {}}");
        NAMESPACE.awaitProblem("raft", "EditRefused");

        NAMESPACE.kubectl("delete", "experiment", "raft").ok();

        JsonNode summary = NAMESPACE.fetchSummary("raft", folder.resolve("raft"));
        NAMESPACE.awaitNone("pods,secrets");
        assertThat(summary.path("ending").asText()).isEqualTo("completed");
        assertThat(summary.path("safety").asText()).as("%s", summary).isEqualTo("held");
        assertThat(summary.at("/lies/0/count").asInt()).isPositive();
        assertThat(summary.path("warnings").toString())
                .contains("replica 1 exited, which no fault", "replica 2 exited, which no fault");
    }

    /** The tutorial's leader trusts its followers' positions, and so reads past the end of a log that was wiped. */
    @Test
    @Order(6)
    void anExceptionInAPluginFailsTheRunAndShowsItsReplicaEventAndStack() {
        NAMESPACE.apply("FaultSchedule", "broken", "faults: []").ok();
        NAMESPACE.apply("Experiment", "broken", """
                algorithm: {name: fixed-leader}, faultSchedule: broken, warmup: 0s,
                  pods: {image: "faultline/replica-plugins:0.1.0", jvmOptions: ["-XX:TieredStopAtLevel=1"]}""").ok();
        eventually(() -> assertThat(
                        NAMESPACE.status("broken").at("/figures/throughput").asDouble())
                .isGreaterThan(50));

        NAMESPACE
                .apply(
                        "FaultSchedule",
                        "broken",
                        "faults: [{name: wipe, duration: 10ms, target: {role: leader}, crash: {wipe: true}}]")
                .ok();

        NAMESPACE.awaitCondition("broken", "Complete");
        JsonNode status = NAMESPACE.status("broken");
        assertThat(status.path("phase").asText()).isEqualTo("Failed");
        assertThat(status.path("message").asText())
                .contains(
                        "Replica 0 failed in: message ",
                        "NullPointerException",
                        "at example.FixedLeader$Replica.deliver(FixedLeader.java:");
        NAMESPACE.awaitNone("pods");
    }

    private static void schedule(String... faults) {
        NAMESPACE.apply("FaultSchedule", "raft", "faults: " + List.of(faults)).ok();
    }

    /** Waits until exactly these faults are active. */
    private static void impose(String... faults) {
        schedule(faults);
        List<String> names = Stream.of(faults)
                .map(fault -> fault.replaceAll("\\{name: (\\w+).*", "$1"))
                .toList();
        eventually(() -> assertThat(NAMESPACE.status("raft").path("faults"))
                .filteredOn(fault -> !fault.path("state").asText().equals("Lifted"))
                .allMatch(fault -> fault.path("state").asText().equals("Active"))
                .extracting(fault -> fault.path("name").asText())
                .isEqualTo(names));
    }

    /** Returns how many were confirmed that fast earlier. */
    private static double assertNoneIsConfirmedWithin(String seconds) {
        awaitNewRequests();
        double fast = confirmedWithin(seconds);
        awaitNewRequests();
        assertThat(confirmedWithin(seconds)).isEqualTo(fast);
        return fast;
    }

    private static double confirmedWithin(String seconds) {
        return NAMESPACE.metric("request_latency_seconds_bucket", "le=\"" + seconds + "\"");
    }

    /** Waits until some are confirmed that have yet to be sent. */
    private static void awaitNewRequests() {
        double offered = NAMESPACE.metric("requests_offered_total");
        eventually(
                () -> assertThat(NAMESPACE.metric("requests_confirmed_total")).isGreaterThan(offered + 20));
    }

    private static long stoppedProcessesOf(int replica) {
        return NAMESPACE
                .shell(NAMESPACE.replica(replica), "cat /proc/[0-9]*/stat")
                .ok()
                .lines()
                .filter(stat -> stat.contains("(java) T"))
                .count();
    }

    /** A restarted container gets a new id. */
    private static List<String> containers() {
        return NAMESPACE.kubectl("get", "pods", "-o", "json").json().findValuesAsText("containerID");
    }
}

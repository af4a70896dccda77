package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.LIGHT;
import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** One run, whose operator is killed at each of its stages, and comes back to a cluster that has changed. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@ExtendWith(StepByStep.class)
class OperatorOutageIT {
    private static final String ONCE = "{name: once, duration: 100ms, target: {replicas: [2]}, crash: {}}";
    private static final String BRIEF = "{name: brief, duration: 8s, network: {latency: 20ms}}";
    private static final String CHECK = "performancecheck/waiting";

    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    @TempDir
    static Path folder;

    private static JsonNode firstOrchestrator;

    @AfterAll
    static void restore() {
        Operator.applyDefinitions();
        Operator.revive();
    }

    @Test
    @Order(1)
    void killedWhileTheRunIsPendingAndWhileItStartsItGoesOnWithThePodsThatItHadMade() {
        NAMESPACE.limitPods(2);
        schedule();
        NAMESPACE
                .applyMinBft("run", "faultSchedule: run, warmup: 1s, drain: 10m, " + LIGHT)
                .ok();
        eventually(() -> firstOrchestrator = NAMESPACE.orchestrator().at("/metadata/uid"));
        Operator.kill();
        Operator.revive();

        assertThat(NAMESPACE.awaitProblem("run", "CreationRefused")).contains("replica-1", "raise the quota");
        assertThat(phase()).isEqualTo("Starting");
        JsonNode firstReplica = NAMESPACE.replica(0).at("/metadata/uid");
        Operator.kill();
        NAMESPACE.kubectl("delete", "resourcequotas", "--all").ok();
        Operator.revive();

        NAMESPACE.awaitFigures("run");
        assertThat(NAMESPACE.replica(0).at("/metadata/uid")).isEqualTo(firstReplica);
    }

    @Test
    @Order(2)
    void whileItIsDownATimedFaultEndsAndTheLoadGoesOn() {
        schedule(ONCE, BRIEF);
        eventually(() -> assertThat(NAMESPACE.status("run").path("faults"))
                .hasSize(2)
                .noneMatch(fault -> fault.path("state").asText().equals("Scheduled")));

        Operator.kill();

        eventually(() ->
                assertThat(NAMESPACE.metric("fault_active", "fault=\"brief\"")).isZero());
        double offered = NAMESPACE.metric("requests_offered_total");
        eventually(
                () -> assertThat(NAMESPACE.metric("requests_confirmed_total")).isGreaterThan(offered));
    }

    @Test
    @Order(3)
    void itStartsDespiteAnUnreadableResourceAndAMissingDefinitionAndReplacesALostPod() {
        NAMESPACE
                .kubectl("delete", "pods", "--selector=faultline.dev/replica=2", "--wait=false")
                .ok();
        NAMESPACE.kubectl("delete", "crd", "performancechecks.faultline.dev").ok();
        Operator.editDefinition("experiments", "add", "spec/properties/novel");
        eventually(() -> NAMESPACE
                .applyMinBft("waiting", "faultSchedule: absent, novel: true")
                .ok());
        int elapsed = elapsedSeconds();

        Operator.revive();

        assertThat(NAMESPACE.awaitProblem("waiting", "InvalidSpec")).contains("spec.novel", "upgrade the chart");
        eventually(() -> assertThat(NAMESPACE.metric("replica_events_total", "change=\"started\""))
                .isEqualTo(5));
        assertThat(NAMESPACE.awaitFigures("run").path("elapsedSeconds").asInt())
                .as("time zero has not moved")
                .isGreaterThan(elapsed);
        NAMESPACE.patch("experiment/run", "{\"novel\": true}").ok();
        assertThat(NAMESPACE.awaitProblem("run", "EditRefused")).contains("spec.novel");
        NAMESPACE.patch("experiment/run", "{\"novel\": null}").ok();
        assertThat(Operator.log()).contains("no definition of PerformanceCheck", "kubectl apply");
    }

    @Test
    @Order(4)
    void anOutdatedDefinitionHoldsUpOnlyNewRunsUntilTheStepThatItNamesIsTaken() {
        Operator.applyDefinitions();
        Operator.editDefinition("experiments", "remove", "status/properties/leader");
        Operator.editDefinition("performancechecks", "remove", "status/properties/anomalyCount");
        eventually(() -> NAMESPACE
                .apply(
                        "PerformanceCheck",
                        "waiting",
                        "metric: p99, template: {algorithm: {name: raft}, duration: 1s, faultSchedule: absent}")
                .ok());

        assertThat(NAMESPACE.awaitProblem(CHECK, "DefinitionOutdated")).contains("status.anomalyCount");
        NAMESPACE.awaitProblem("waiting", "DefinitionOutdated");
        String message = NAMESPACE.awaitProblem("run", "DefinitionOutdated");
        assertThat(message).contains("status.leader");
        int elapsed = elapsedSeconds();
        eventually(() -> assertThat(elapsedSeconds()).isGreaterThan(elapsed));

        Command.run("sh", "-c", message.replaceAll(".*run: ", "").replace("CHART", "./helm"))
                .ok();

        NAMESPACE.awaitProblem(CHECK, "ScheduleNotFound");
        NAMESPACE.awaitProblem("waiting", "ScheduleNotFound");
        NAMESPACE.awaitCondition("run", "FaultsApplied");
    }

    @Test
    @Order(5)
    void inTheDrainTheRunIsNotReadyAndRefusesANewRateAndItEndsWithoutTheOperator() {
        signalReplicas("STOP");
        eventually(() -> assertThat(NAMESPACE.metric("requests_outstanding")).isGreaterThan(50));
        NAMESPACE.patch("experiment/run", "{\"stop\": true}").ok();
        eventually(() -> assertThat(NAMESPACE.condition("run", "Ready")).isEqualTo("False Ending"));
        NAMESPACE.patch("experiment/run", "{\"workload\": {\"rate\": 50}}").ok();
        eventually(
                () -> assertThat(NAMESPACE.awaitProblem("run", "EditRefused")).contains("the load has ended"));

        Operator.kill();
        signalReplicas("CONT");

        JsonNode orchestrator = NAMESPACE.orchestrator();
        eventually(() -> NAMESPACE
                .shell(orchestrator, "test -f /results/run/summary.json")
                .ok());
        assertThat(orchestrator.at("/metadata/uid")).isEqualTo(firstOrchestrator);
        assertThat(phase()).isEqualTo("Running");
        Operator.revive();
        NAMESPACE.awaitCondition("run", "Passed");
        NAMESPACE.awaitNone("pods");
    }

    @Test
    @Order(6)
    void nothingHasHappenedTwice() throws IOException {
        JsonNode summary = NAMESPACE.fetchSummary("run", folder.resolve("result"));

        assertThat(summary.path("faults").findValuesAsText("name")).containsExactlyInAnyOrder("once", "brief");
        assertThat(summary.path("faults"))
                .filteredOn(fault -> fault.path("name").asText().equals("brief"))
                .allSatisfy(fault -> assertThat(fault.path("liftedAtMs").asDouble()
                                - fault.path("plannedAtMs").asDouble())
                        .isBetween(8_000.0, 13_000.0));
        assertThat(summary.path("warnings").toString()).contains("replica 2 exited, which no fault asked for");
        assertThat(NAMESPACE.events("run")).containsOnlyOnce("Normal Starting", "Normal Running", "Normal Passed");
    }

    @Test
    @Order(7)
    void aFinishedRunStaysSoAndAtRestNothingIsWritten() {
        JsonNode finished = NAMESPACE.status("run");

        Operator.kill();
        Operator.revive();

        // The kubelet's own Events about the operator may fall into the first look.
        eventually(() -> {
            double before = writes();
            Operator.awaitReconciliations(8);
            assertThat(writes()).isEqualTo(before).isPositive();
        });
        assertThat(NAMESPACE.status("run")).isEqualTo(finished);
        assertThat(NAMESPACE.list("pods", "faultline.dev/run")).isEmpty();
    }

    private static double writes() {
        return Namespace.sum(
                "/metrics",
                "apiserver_request_total\\{.*(group=\"faultline.dev\"|resource=\"(pods|secrets|events|jobs|persistentvolumeclaims)\")"
                        + ".*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*");
    }

    private static void schedule(String... faults) {
        NAMESPACE.apply("FaultSchedule", "run", "faults: " + List.of(faults)).ok();
    }

    private static String phase() {
        return NAMESPACE.status("run").path("phase").asText();
    }

    private static int elapsedSeconds() {
        return NAMESPACE.status("run").at("/figures/elapsedSeconds").asInt();
    }

    /** Unlike a pause fault, this ends when the test says so, with no operator. */
    private static void signalReplicas(String signal) {
        for (JsonNode pod : NAMESPACE.list("pods", "faultline.dev/replica")) {
            NAMESPACE
                    .shell(pod, "kill -" + signal + " $(grep -l 'Replica[M]ain' /proc/[0-9]*/cmdline | cut -d/ -f3)")
                    .ok();
        }
    }
}

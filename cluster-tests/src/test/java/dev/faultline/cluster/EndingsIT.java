package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which a run ends, and what each leaves. */
class EndingsIT {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    @TempDir
    Path folder;

    @AfterEach
    void deletionLeavesNothingButResults() {
        NAMESPACE.kubectl("delete", "experiments,faultschedules", "--all").ok();
        NAMESPACE.awaitNone("pods,secrets");
    }

    @Test
    void aTimedRunCompletesAndItsResultOutlivesIt() throws IOException {
        String name = "a.very-long-name-".repeat(14) + "end";
        NAMESPACE.applyMinBft(name, """
                faultSchedule: timed, warmup: 1s, duration: 8s, drain: 60s, workload: {rate: 100, arrivals: constant},
                  objectives: {longestStall: 60s}""").ok();
        assertThat(NAMESPACE.awaitProblem(name, "ScheduleNotFound")).contains("'timed'");
        NAMESPACE
                .apply("FaultSchedule", "timed", "faults: [{name: mute, at: 2s, target: {role: leader}, omission: {}}]")
                .ok();

        NAMESPACE.awaitCondition(name, "Complete");

        JsonNode status = NAMESPACE.status(name);
        assertThat(status.path("phase").asText()).isEqualTo("Succeeded");
        NAMESPACE.awaitCondition(name, "Passed");
        Path first = folder.resolve("résultat: 1");
        JsonNode summary = NAMESPACE.fetchSummary(name, first);
        assertThat(summary.at("/requests/confirmed").asInt()).isBetween(799, 801);
        assertThat(status.at("/result/requests")).isEqualTo(summary.path("requests"));
        assertThat(status.at("/figures/p99Ms").asDouble())
                .isCloseTo(summary.at("/latencyMs/p99").asDouble(), within(0.001));
        JsonNode rows = Command.run(
                        "./faultline", "query", first.toString(), "select count(*) n from requests", "--json")
                .json();
        assertThat(rows.at("/0/n")).isEqualTo(summary.at("/requests/offered"));
        assertThat(first.resolve("logs/replica-0.log")).exists();
        assertThat(NAMESPACE.fetch(name, first).status()).as("never overwrites").isEqualTo(2);

        NAMESPACE.awaitNone("pods");
        NAMESPACE.patch("experiment/" + name, "{\"duration\": \"1h\"}").ok();
        NAMESPACE.awaitCondition(name, "Complete");
        assertTheOperatorRests();
        assertThat(NAMESPACE.status(name).path("result")).isEqualTo(status.path("result"));
        assertThat(NAMESPACE.list("pods", "faultline.dev/run"))
                .as("a finished run is final")
                .isEmpty();

        NAMESPACE.kubectl("delete", "experiment", name).ok();
        assertThat(NAMESPACE.fetchSummary(name, folder.resolve("second"))).isEqualTo(summary);
    }

    @Test
    void stopEndsARunEvenWithABadScheduleAndAMissedObjectiveIsNamed() throws IOException {
        NAMESPACE.apply("FaultSchedule", "stopped", "faults: []").ok();
        NAMESPACE
                .applyMinBft("stopped", "faultSchedule: stopped, warmup: 1s, objectives: {p50: 1us}")
                .ok();
        awaitFigures("stopped");
        NAMESPACE
                .apply("FaultSchedule", "stopped", "faults: [{name: far, target: {replicas: [7]}, crash: {}}]")
                .ok();

        NAMESPACE.patch("experiment/stopped", "{\"stop\": true}").ok();
        JsonNode summary = NAMESPACE.fetchSummary("stopped", folder.resolve("result"));

        assertThat(summary.path("ending").asText()).isEqualTo("completed");
        NAMESPACE.awaitCondition("stopped", "Passed=False");
        assertThat(NAMESPACE.status("stopped").path("message").asText()).contains("p50", "1us");
    }

    @Test
    void aDeletedOrchestratorFailsTheRunAndKeepsWhatItRecorded() throws IOException {
        NAMESPACE.applyMinBft("lost", "warmup: 1s, duration: 1h").ok();
        awaitFigures("lost");

        NAMESPACE
                .kubectl("delete", "pods", "-l", "app.kubernetes.io/component=orchestrator")
                .ok();

        assertFailedWithAPartialResult("lost", "interrupted");
    }

    @Test
    void aDeletedOrchestratorAlsoFailsARunWithoutADuration() {
        NAMESPACE.applyMinBft("evicted", "warmup: 1s").ok();
        awaitFigures("evicted");

        NAMESPACE
                .kubectl("delete", "pods", "-l", "app.kubernetes.io/component=orchestrator")
                .ok();

        NAMESPACE.awaitProblem("evicted", "OrchestratorLost");
        assertThat(NAMESPACE.status("evicted").path("phase").asText()).isEqualTo("Failed");
    }

    @Test
    void aKilledOrchestratorDoesNotRunTheExperimentAgain() throws IOException {
        NAMESPACE.applyMinBft("killed", "warmup: 1s").ok();
        awaitFigures("killed");
        JsonNode pod = NAMESPACE
                .list("pods", "app.kubernetes.io/component=orchestrator")
                .getFirst();
        String container =
                pod.at("/status/containerStatuses/0/containerID").asText().replace("containerd://", "");

        Command.run("ctr", "--namespace=k8s.io", "tasks", "kill", "--signal=SIGKILL", container)
                .ok();

        assertFailedWithAPartialResult("killed", "abandoned");
    }

    @Test
    void deletionDuringTheStartLeavesNoPod() throws IOException {
        for (String component : List.of("orchestrator", "replica")) {
            NAMESPACE.applyMinBft("early", "").ok();
            eventually(() -> assertThat(NAMESPACE.list("pods", "app.kubernetes.io/component=" + component))
                    .isNotEmpty());

            NAMESPACE.kubectl("delete", "experiment", "early").ok();

            NAMESPACE.awaitNone("pods");
        }
        assertThat(NAMESPACE
                        .fetchSummary("early", folder.resolve("result"))
                        .path("passed")
                        .asBoolean(true))
                .isFalse();
    }

    private void assertFailedWithAPartialResult(String experiment, String ending) throws IOException {
        NAMESPACE.awaitCondition(experiment, "Complete");
        assertThat(NAMESPACE.status(experiment).path("phase").asText()).isEqualTo("Failed");
        NAMESPACE.awaitNone("pods");
        JsonNode summary = NAMESPACE.fetchSummary(experiment, folder.resolve("result"));
        assertThat(summary.path("ending").asText()).isEqualTo(ending);
        assertThat(summary.at("/requests/confirmed").asInt()).isPositive();
    }

    private static void awaitFigures(String experiment) {
        eventually(() -> {
            JsonNode status = NAMESPACE.status(experiment);
            assertThat(status.at("/figures/elapsedSeconds").asInt())
                    .as("%s", status)
                    .isGreaterThan(2);
            assertThat(status.at("/figures/throughput").asDouble()).isPositive();
        });
    }

    /** With one experiment that has ended and one that waits, several reconciliations pass without a write. */
    private static void assertTheOperatorRests() {
        NAMESPACE.applyMinBft("waiting", "faultSchedule: absent").ok();
        NAMESPACE.awaitProblem("waiting", "ScheduleNotFound");
        awaitReconciliations(2);
        double before = writes();

        awaitReconciliations(4);

        assertThat(before).isPositive();
        assertThat(writes()).isEqualTo(before);
    }

    private static double writes() {
        return sum(
                "/metrics",
                "apiserver_request_total\\{.*resource=\"(experiments|pods|secrets)\".*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*");
    }

    private static void awaitReconciliations(int count) {
        String pod = Command.run(
                        "kubectl",
                        "get",
                        "pods",
                        "-l",
                        Namespace.OPERATOR,
                        "-n",
                        "faultline",
                        "-o",
                        "jsonpath={.items[0].metadata.name}")
                .ok();
        String metrics = "/api/v1/namespaces/faultline/pods/" + pod + ":8080/proxy/metrics";
        String series = "faultline_operator_reconcile_seconds_count.*success.*";
        double before = sum(metrics, series);
        eventually(() -> assertThat(sum(metrics, series)).isGreaterThanOrEqualTo(before + count));
    }

    private static double sum(String metrics, String series) {
        return NAMESPACE
                .kubectl("get", "--raw", metrics)
                .ok()
                .lines()
                .filter(line -> line.matches(series))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}

package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.LIGHT;
import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which a run ends, and what each leaves. */
class EndingsIT {
    @RegisterExtension
    final Namespace namespace = Namespace.forEachTest();

    @TempDir
    Path folder;

    @AfterEach
    void deletionLeavesNothingButResults() {
        namespace.kubectl("delete", "experiments,faultschedules", "--all").ok();
        namespace.awaitNone("pods,secrets,jobs,services,roles,rolebindings");
    }

    @SideBySide
    void aTimedRunCompletesAndItsResultOutlivesIt() throws IOException {
        String name = "a.very-long-name-".repeat(14) + "end";
        namespace.applyMinBft(name, """
                faultSchedule: timed, warmup: 1s, duration: 8s, drain: 60s, workload: {rate: 100, arrivals: constant},
                  objectives: {longestStall: 60s}""").ok();
        assertThat(namespace.awaitProblem(name, "ScheduleNotFound")).contains("'timed'");
        namespace
                .apply("FaultSchedule", "timed", "faults: [{name: mute, at: 2s, target: {role: leader}, omission: {}}]")
                .ok();

        namespace.awaitCondition(name, "Complete");

        JsonNode status = namespace.status(name);
        assertThat(status.path("phase").asText()).isEqualTo("Succeeded");
        namespace.awaitCondition(name, "Passed");
        Path first = folder.resolve("résultat: 1");
        JsonNode summary = namespace.fetchSummary(name, first);
        assertThat(summary.at("/requests/confirmed").asInt()).isBetween(799, 801);
        assertThat(status.at("/result/requests")).isEqualTo(summary.path("requests"));
        assertThat(status.at("/figures/p99Ms").asDouble())
                .isCloseTo(summary.at("/latencyMs/p99").asDouble(), within(0.001));
        JsonNode rows = Command.run(
                        "./faultline", "query", first.toString(), "select count(*) n from requests", "--json")
                .json();
        assertThat(rows.at("/0/n")).isEqualTo(summary.at("/requests/offered"));
        assertThat(first.resolve("logs/replica-0.log")).exists();
        assertThat(summary.path("hosts"))
                .hasSize(3)
                .allSatisfy(replica -> namespace
                        .kubectl("get", "node", replica.at("/nodes/0").asText("none"))
                        .ok());
        assertThat(namespace.fetch(name, first).status()).as("never overwrites").isEqualTo(2);

        namespace.awaitNone("pods");
        namespace.patch("experiment/" + name, "{\"duration\": \"1h\"}").ok();
        namespace.awaitCondition(name, "Complete");

        assertThat(namespace.status(name).path("result")).isEqualTo(status.path("result"));
        assertThat(namespace.list("pods", "faultline.dev/run"))
                .as("a finished run is final")
                .isEmpty();

        namespace.kubectl("delete", "experiment", name).ok();
        assertThat(namespace.fetchSummary(name, folder.resolve("second"))).isEqualTo(summary);
    }

    @SideBySide
    void stopEndsARunEvenWithABadScheduleAndAMissedObjectiveIsNamed() throws IOException {
        namespace.apply("FaultSchedule", "stopped", "faults: []").ok();
        namespace
                .applyMinBft("stopped", "faultSchedule: stopped, warmup: 1s, objectives: {p50: 1us}, " + LIGHT)
                .ok();
        namespace.awaitFigures("stopped");
        namespace
                .apply("FaultSchedule", "stopped", "faults: [{name: far, target: {replicas: [7]}, crash: {}}]")
                .ok();

        namespace.patch("experiment/stopped", "{\"stop\": true}").ok();
        JsonNode summary = namespace.fetchSummary("stopped", folder.resolve("result"));

        assertThat(summary.path("ending").asText()).isEqualTo("completed");
        namespace.awaitCondition("stopped", "Passed=False");
        assertThat(namespace.status("stopped").path("message").asText()).contains("p50", "1us");
        assertThat(namespace.events("stopped")).contains("Warning ObjectiveMissed");
    }

    @SideBySide
    void aKilledSupervisorComesBackAndADeletedOrchestratorFailsTheRunAndKeepsWhatItRecorded() throws IOException {
        namespace.applyMinBft("lost", "warmup: 1s, duration: 1h").ok();
        namespace.awaitFigures("lost");
        Node.signal(namespace.replica(2), "replica", "SIGKILL");
        eventually(() -> assertThat(namespace.metric("replica_events_total", "change=\"started\""))
                .isEqualTo(4));

        namespace
                .kubectl("delete", "pods", "-l", "app.kubernetes.io/component=orchestrator")
                .ok();

        JsonNode summary = assertFailedWithAPartialResult("lost", "interrupted");
        assertThat(summary.path("warnings").toString()).contains("replica 2 became unreachable, which no fault");
    }

    @SideBySide
    void aDeletedOrchestratorAlsoFailsARunWithoutADurationWhereverItsVerdictIsRead() throws Exception {
        Path file = Files.writeString(
                folder.resolve("evicted.yaml"),
                Namespace.manifest(
                        "Experiment",
                        "evicted",
                        "algorithm: {name: raft}, replicas: 1, tolerate: 0, warmup: 0s, " + LIGHT));
        Path out = folder.resolve("run");
        try (var run = new Foreground(
                folder,
                List.of(
                        "./faultline",
                        "run",
                        file.toString(),
                        "--backend=kubernetes",
                        "-n",
                        namespace.name(),
                        "--out=" + out))) {
            run.awaitMessage("[1-9][\\d.]* req/s .* leader 0");

            namespace
                    .kubectl("delete", "pods", "-l", "app.kubernetes.io/component=orchestrator")
                    .ok();

            Command ended = run.awaitEnd();
            assertThat(ended.status()).as("%s", ended).isEqualTo(3);
            assertThat(ended.err()).contains("OrchestratorLost");
            assertThat(ended.out()).contains("was deleted or evicted").doesNotContain("PASSED");
        }
        assertThat(out.resolve("report.html")).content().contains("Ending: interrupted");
        JsonNode summary = Command.parse(Files.readString(out.resolve("summary.json")));
        assertThat(summary.path("passed").asBoolean(true)).isFalse();
        assertThat(summary.at("/requests/confirmed").asInt()).isPositive();
        assertThat(namespace.fetchSummary(summary.path("experiment").asText(), folder.resolve("later")))
                .as("also once the Experiment has gone")
                .isEqualTo(summary);
    }

    @SideBySide
    void aKilledOrchestratorDoesNotRunTheExperimentAgain() throws IOException {
        namespace.applyMinBft("killed", "warmup: 1s, " + LIGHT).ok();
        namespace.awaitFigures("killed");
        Node.signal(namespace.orchestrator(), "orchestrator", "SIGKILL");

        assertFailedWithAPartialResult("killed", "abandoned");
    }

    /** The node enforces no size, so a small file system takes the place of the volume's folder. */
    @SideBySide
    void aFullVolumeFailsTheRunAndWhatItHoldsIsStillFetched() throws IOException {
        String claim = namespace.applyWithClaim("full", "warmup: 1s, " + LIGHT, "standard");
        namespace
                .kubectl("wait", "--for=jsonpath={.status.phase}=Bound", claim, Namespace.TIMEOUT)
                .ok();
        String volume = namespace
                .kubectl("get", claim, "--output=jsonpath={.spec.volumeName}")
                .ok();
        String path = namespace
                .kubectl("get", "pv", volume, "--output=jsonpath={.spec.hostPath.path}")
                .ok();
        Command.run("mount", "--types=tmpfs", "--options=size=8m,mode=777", "full", path)
                .ok();
        try {
            namespace.apply("FaultSchedule", "full", "faults: []").ok();
            namespace.awaitFigures("full");

            assertThat(Command.run("dd", "if=/dev/zero", "of=" + path + "/filler", "bs=1M", "count=9")
                            .refusal())
                    .contains("No space left");

            assertThat(namespace.awaitProblem("full", "RunFailed")).contains("No space left");
            assertFailedWithAPartialResult("full", "abandoned");
            assertThat(Path.of(path, "run/summary.json"))
                    .as("it was finished where it arrived")
                    .doesNotExist();
        } finally {
            Command.run("umount", "--lazy", path).ok();
        }
    }

    @SideBySide
    void deletingTheNamespaceUnderFaultsLeavesNoProcessAndNoVolume() {
        namespace.apply("FaultSchedule", "doomed", """
                faults: [{name: freeze, target: {replicas: [1]}, pause: {}},
                  {name: down, target: {replicas: [2]}, crash: {}}, {name: blackout, network: {loss: 100%, clients: true}}]""").ok();
        namespace
                .applyMinBft("doomed", "faultSchedule: doomed, warmup: 0s, drain: 1s")
                .ok();
        eventually(
                () -> assertThat(namespace.status("doomed").path("activeFaults").asText())
                        .isEqualTo("freeze,down,blackout"));
        List<String> containers = namespace.list("pods", "faultline.dev/run").stream()
                .flatMap(pod -> pod.findValuesAsText("containerID").stream())
                .map(id -> id.replace("containerd://", ""))
                .toList();
        assertThat(runningContainers()).contains(containers);

        namespace
                .kubectl("delete", "namespace", namespace.name(), Namespace.TIMEOUT)
                .ok();

        assertThat(runningContainers()).doesNotContain(containers);
        eventually(() -> assertThat(namespace.kubectl("get", "pv").ok()).doesNotContain(namespace.name()));
    }

    private static String runningContainers() {
        return Command.run("ctr", "--namespace=k8s.io", "tasks", "list", "--quiet")
                .ok();
    }

    @SideBySide
    void deletionDuringTheStartLeavesNoPod() throws IOException {
        for (String component : List.of("orchestrator", "replica")) {
            namespace.applyMinBft("early", "").ok();
            eventually(() -> assertThat(namespace.list("pods", "app.kubernetes.io/component=" + component))
                    .isNotEmpty());

            namespace.kubectl("delete", "experiment", "early").ok();

            namespace.awaitNone("pods");
        }
        assertThat(namespace
                        .fetchSummary("early", folder.resolve("result"))
                        .path("passed")
                        .asBoolean(true))
                .isFalse();
    }

    private JsonNode assertFailedWithAPartialResult(String experiment, String ending) throws IOException {
        namespace.awaitCondition(experiment, "Complete");
        assertThat(namespace.status(experiment).path("phase").asText()).isEqualTo("Failed");
        namespace.awaitNone("pods");
        JsonNode summary = namespace.fetchSummary(experiment, folder.resolve("result"));
        assertThat(summary.path("ending").asText()).isEqualTo(ending);
        assertThat(summary.at("/requests/confirmed").asInt()).isPositive();
        return summary;
    }
}

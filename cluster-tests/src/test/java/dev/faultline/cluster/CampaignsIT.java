package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Campaigns through the operator, and {@code faultline run --backend kubernetes}. Each run has one replica. */
class CampaignsIT {
    private static final String SMALL =
            "algorithm: {name: raft}, replicas: 1, tolerate: 0, warmup: 0s, drain: 60s, " + Namespace.LIGHT;
    private static final String OWNED = "campaigns,experiments,faultschedules,pods,secrets";

    @RegisterExtension
    final Namespace namespace = Namespace.forEachTest();

    @TempDir
    Path folder;

    @SideBySide
    void aCampaignOutlivesItsOperatorAndItsFailedRunsAndLeavesOnlyResults() throws IOException {
        namespace
                .kubectl("apply", "--dry-run=server", "--filename=examples/abcperf-figure1.yaml")
                .ok();
        String spec = """
                template: {%s, duration: 2s, faultSchedule: trouble}, repetitions: 1, parallelism: 2, cases: [
                  {faults.nap.duration: 300ms}, {algorithm.name: raftt}, {faultSchedule: null, objectives.p50: 1us}, {warmup: 5}]""".formatted(SMALL);
        namespace
                .apply("Campaign", "study", spec.replace("faults.nap", "faults.np"))
                .ok();
        eventually(() -> assertThat(status().path("problem").asText()).isEqualTo("ScheduleNotFound"));
        namespace
                .apply(
                        "FaultSchedule",
                        "trouble",
                        "faults: [{name: nap, at: 500ms, duration: 100ms, target: {count: 1}, pause: {}}]")
                .ok();
        eventually(() -> assertThat(status().path("message").asText()).contains("did you mean 'nap'"));
        namespace.apply("Campaign", "study", spec).ok();

        eventually(() -> assertThat(namespace.list("experiments", "faultline.dev/campaign"))
                .hasSize(2));
        Operator.kill();
        try {
            namespace.kubectl("delete", "faultschedule", "trouble").ok();
            assertThat(namespace.patch("campaign/study", "{\"repetitions\": 2}").refusal())
                    .contains("cannot change");
            assertThat(faultline("fetch", "study").refusal()).contains("still running");
        } finally {
            Operator.revive();
        }

        assertThat(namespace
                        .kubectl("wait", "--for=condition=Passed=False", "campaign/study", "--timeout=230s")
                        .status())
                .as(() -> status().toString())
                .isZero();
        JsonNode status = status();
        Map<String, String> verdicts = status.path("runs")
                .valueStream()
                .collect(Collectors.toMap(
                        run -> run.path("name").asText(),
                        run -> run.path("verdict").asText()));
        assertThat(verdicts)
                .as("%s", status)
                .isEqualTo(Map.of("1-r0", "Passed", "2-r0", "Lost", "3-r0", "Missed", "4-r0", "Lost"));
        assertThat(namespace.kubectl("get", "campaigns").ok()).containsPattern("study +Succeeded +4 +4 +3 ");
        String version = version();

        Path out = folder.resolve("study");
        assertThat(namespace.fetch("study", out).ok())
                .contains(
                        "FAILED, 3 of 4 runs did not pass",
                        "2-r0: NO RESULT",
                        "did you mean 'raft'",
                        "spec.warmup: Invalid value");
        JsonNode result = Command.parse(Files.readString(out.resolve("campaign.json")));
        assertThat(result.at("/groups/2/parameters"))
                .hasToString("{\"faultSchedule\":null,\"objectives.p50\":\"1us\"}");
        assertThat(result.at("/runs/0/seed").asLong())
                .isEqualTo(result.at("/runs/1/seed").asLong())
                .isEqualTo(status.at("/snapshot/seed").asLong());
        assertThat(result.at("/runs/0/faults")).hasSize(1);
        assertThat(result.at("/runs/1/faults")).isEmpty();
        assertThat(out.resolve("1-r0/experiment.yaml")).content().contains("300ms");
        assertThat(out.resolve("report.html"))
                .content()
                .contains("1 of 4 runs passed", "2-r0 algorithm.name=raftt has no result");
        assertThat(version()).as("no writes at rest").isEqualTo(version);

        namespace.kubectl("delete", "campaign", "study").ok();
        namespace.awaitNone(OWNED);
        eventually(() -> assertThat(namespace.list("persistentvolumeclaims", "faultline.dev/run"))
                .as("no run ran twice")
                .hasSize(2));
        assertThat(faultline("results").ok()).containsPattern("study-\\w{8} +study +Campaign +deleted +2 +2Gi");
        assertThat(namespace.fetch("study", folder.resolve("later")).ok()).contains("1 of 2 runs did not pass");
        faultline("remove", "study").ok();
        namespace.awaitNone("persistentvolumeclaims");
    }

    @SideBySide
    void ctrlCSuspendsASearchAndTheSameCommandResumesIt() throws Exception {
        Path file = file(
                "Campaign",
                "template: {%s, faultSchedule: study, duration: 1h, workload: {rate: 2, arrivals: constant}}, capacity: {p50: 1us}"
                        .formatted(SMALL));
        Path out = folder.resolve("search");
        List<String> command = run(file, out, "--set=repetitions=1", "--set=duration=2s");
        try (var run = new Foreground(folder, command)) {
            run.awaitMessage("running 1-r0-at-2");
            run.awaitMessage("1-r0-at-2: Missed");
            Command interrupted = run.pressCtrlC();
            assertThat(interrupted.status()).as("%s", interrupted).isEqualTo(130);
            assertThat(Command.parse(interrupted.out()).path("partial").asBoolean())
                    .isTrue();
        }
        assertThat(out.resolve("1-r0-at-2/summary.json")).exists();
        namespace.awaitNone("pods");
        JsonNode stored = faultline("results", "--json").json().get(0);
        assertThat(stored.path("state").asText()).isEqualTo("suspended");
        assertThat(faultline("remove", stored.path("id").asText()).refusal()).contains("has not ended");

        Command resumed = Command.run("", command);
        assertThat(resumed.status()).as("%s", resumed).isOne();
        JsonNode group = Command.parse(resumed.out()).at("/groups/0");
        assertThat(group.path("parameters")).isEmpty();
        assertThat(group.path("probes").findValuesAsText("folder")).containsExactly("1-r0-at-2", "1-r0-at-1");
        assertThat(Command.parse(resumed.out()).at("/runs/0/requests/offered").asInt())
                .isBetween(1, 3);
        assertThat(resumed.err()).as("fetches only what it lacks").doesNotContainPattern("reading volume .*-at-2-");
        namespace.awaitNone(OWNED);
    }

    @SideBySide
    void aPipelineGetsAFreshRunAndItsVerdictOrTheReasonWhyNoneStarts() throws Exception {
        Path file = file("Experiment", SMALL + ", faultSchedule: study, duration: 2s");
        namespace
                .kubectl("label", "namespace", namespace.name(), "pod-security.kubernetes.io/enforce=restricted")
                .ok();
        Command refused = Command.run("", run(file, folder.resolve("refused"), "--set=network.engine=auto"));
        assertThat(refused.status()).as("%s", refused).isEqualTo(3);
        assertThat(refused.err()).contains("did not start", "set spec.network.engine to userspace");
        namespace.awaitNone(OWNED + ",persistentvolumeclaims");

        namespace
                .apply("FaultSchedule", "study", "faults: [{name: foreign, crash: {}}]")
                .ok();
        try (var endless = new Foreground(folder, run(file, folder.resolve("cut"), "--set=duration=1h"))) {
            Command missed = Command.run(
                    "", run(file, folder.resolve("missed"), "--set=objectives.p50=1us", "--set=faults.nap.at=1s"));
            assertThat(missed.status()).as("%s", missed).isOne();
            assertThat(folder.resolve("missed/summary.json")).hasContent(missed.out());
            assertThat(Command.parse(missed.out()).path("faults").findValuesAsText("plannedAtMs"))
                    .containsExactly("1000.0");

            endless.awaitMessage("[1-9][\\d.]* req/s .* leader 0");
            JsonNode running = faultline("results", "--json")
                    .json()
                    .valueStream()
                    .filter(result -> result.path("state").asText().equals("running"))
                    .findAny()
                    .orElseThrow();
            assertThat(faultline("remove", running.path("id").asText()).refusal())
                    .contains("still running");
            Command cut = endless.pressCtrlC();
            assertThat(cut.status()).as("%s", cut).isEqualTo(130);
            assertThat(Command.parse(cut.out()).at("/requests/confirmed").asInt())
                    .isPositive();
        }
        namespace.kubectl("delete", "faultschedule", "study").ok();
        namespace.awaitNone(OWNED);
        assertThat(faultline("results", "--json").json().findValuesAsText("kind"))
                .containsExactly("Experiment", "Experiment");
    }

    private Path file(String kind, String spec) throws IOException {
        return Files.writeString(folder.resolve("study.yaml"), """
                {apiVersion: faultline.dev/v1alpha1, kind: %s, metadata: {name: study}, spec: {%s}}
                ---
                {apiVersion: faultline.dev/v1alpha1, kind: FaultSchedule, metadata: {name: study},
                 spec: {faults: [{name: nap, at: 500ms, duration: 100ms, target: {count: 1}, pause: {}}]}}
                """.formatted(kind, spec));
    }

    private List<String> run(Path file, Path out, String... options) {
        return words(Stream.concat(
                Stream.of("run", file.toString(), "--backend=kubernetes", "--json", "--out=" + out),
                Stream.of(options)));
    }

    private Command faultline(String... arguments) {
        return Command.run("", words(Stream.of(arguments)));
    }

    private List<String> words(Stream<String> arguments) {
        return Stream.concat(Stream.of("./faultline"), Stream.concat(arguments, Stream.of("-n", namespace.name())))
                .toList();
    }

    private JsonNode status() {
        return namespace
                .kubectl("get", "campaign", "study", "--output=json")
                .json()
                .path("status");
    }

    private String version() {
        return namespace
                .kubectl("get", "campaigns,experiments", "--output=jsonpath={.items[*].metadata.resourceVersion}")
                .ok();
    }
}

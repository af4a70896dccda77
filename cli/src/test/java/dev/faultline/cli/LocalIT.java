package dev.faultline.cli;

import static dev.faultline.cli.Outcome.LIVE;
import static dev.faultline.cli.Outcome.QUICKSTART;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.faultline.model.status.Summary;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ./faultline run} with real processes. */
class LocalIT {
    private static final String CONFIRMING = "[1-9][\\d,]* req/s";

    @TempDir
    Path folder;

    @Test
    void theQuickstartLosesItsLeaderAndRecovers() throws Exception {
        Path result = folder.resolve("run");
        try (var run = new Faultline(folder, "run", QUICKSTART, "--out", "run")) {
            run.awaitMessage(CONFIRMING + " +p50 \\d.* p99 \\d.* leader \\d +faults -\n");
            assertThat(run.children()).hasSizeGreaterThanOrEqualTo(3);
            assertThat(run.listeners())
                    .as("the page, the control port and each replica")
                    .hasSize(5)
                    .allMatch(InetAddress::isLoopbackAddress);
            run.awaitMessage("faults silence-leader");

            assertThat(run.finish().exited(0).out())
                    .startsWith("quickstart: PASSED")
                    .containsPattern("safety +held")
                    .contains("confirmed, 0 unconfirmed")
                    .containsPattern("leader changes +[1-9]")
                    .containsPattern("silence-leader +omission +\\d +1\\d")
                    .containsPattern("longestStall +5s .* met");
            assertThat(run.survivors()).isEmpty();
        }
        assertThat(List.of("run.duckdb", "summary.json", "experiment.yaml", "logs/replica-2.log"))
                .allSatisfy(name -> assertThat(result.resolve(name)).exists());
        var row = Faultline.row(
                result, "select count(*) as offered, min(confirmed_ns - intended_ns) as fastest from requests");
        assertThat(row.get("offered").asInt()).isCloseTo(10_000, withinPercentage(4));
        assertThat(row.get("fastest").asLong())
                .as("no quicker than the 2 ms links")
                .isGreaterThan(2_000_000);
    }

    @Test
    void savingTheFileEditsTheRunAndItsResultRunsAgain() throws Exception {
        String plain = Files.readString(Path.of(LIVE));
        String slow = plain.replace("latency: 5ms, jitter: 1ms", "latency: 100ms");
        Path file = Files.writeString(folder.resolve("live.yaml"), plain);
        Summary summary;
        try (var run = new Faultline(folder, "run", "live.yaml", "--set", "warmup=1s", "--out", "run", "--json")) {
            run.awaitMessage(CONFIRMING + ".* faults slow-links\n");

            Files.writeString(file, slow);
            run.awaitMessage("edit accepted");
            run.awaitMessage("p50 \\d{3}[.\\d]*ms");

            Files.writeString(file, slow.replace("replicas: 3", "replicas: 5"));
            run.awaitMessage("edit refused.* live.yaml:9: spec.replicas: cannot change");
            Files.writeString(file, slow + "    - {");
            run.awaitMessage("edit refused.* malformed YAML");

            saveByRenaming(file, plain + "    - {name: kill, target: {replicas: [0]}, crash: {}}\n");
            run.awaitMessage(CONFIRMING + ".* leader [12] +faults slow-links, kill");

            saveByRenaming(file, plain + "    - {name: split, partition: {groups: [[0], [1], [2]]}}\n");
            run.awaitMessage(" 0 req/s.* faults slow-links, split");
            saveByRenaming(file, plain);
            run.awaitMessage(CONFIRMING + ".* faults slow-links\n");

            run.pressCtrlC();
            summary = run.finish().exited(0).summary();
            assertThat(run.survivors()).isEmpty();
        }
        assertThat(summary.partial())
                .as("an experiment without a duration was stopped, not cut short")
                .isFalse();
        assertThat(summary.safety()).isEqualTo(Summary.Safety.HELD);
        assertThat(summary.faults())
                .extracting(Summary.FaultResult::name)
                .containsExactly("slow-links", "kill", "split");

        Summary again = Faultline.run(folder, "run", "run/experiment.yaml", "--backend", "sim", "--json")
                .exited(0)
                .summary();
        assertThat(again.seed()).isEqualTo(summary.seed());
        assertThat(again.durationMs()).isCloseTo(summary.durationMs(), within(1.0));
        assertThat(again.timeline()).anyMatch(second -> second.p50Ms() != null && second.p50Ms() > 100);
        Summary.FaultResult kill = summary.faults().get(1);
        assertThat(again.faults())
                .filteredOn(fault -> fault.kind().equals("crash"))
                .singleElement()
                .satisfies(fault -> {
                    assertThat(fault.replicas()).isEqualTo(kill.replicas());
                    assertThat(fault.plannedAtMs()).isCloseTo(kill.plannedAtMs(), within(1.0));
                });
    }

    @Test
    void ctrlCLeavesAPartialResultAndNoProcess() throws Exception {
        try (var run = startAnHourLongRun()) {
            run.pressCtrlC();

            Summary summary = run.finish().exited(130).summary();
            assertThat(run.survivors()).isEmpty();
            assertThat(summary.ending()).isEqualTo(Summary.Ending.INTERRUPTED);
            assertThat(summary.passed()).isFalse();
            assertThat(summary.safety()).isEqualTo(Summary.Safety.HELD);
            assertThat(summary.requests().confirmed()).isPositive();
        }
    }

    @Test
    void killingTheCommandLeavesNoProcessAndDataToQuery() throws Exception {
        try (var run = startAnHourLongRun()) {
            run.kill();

            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(run.survivors()).isEmpty());
        }
        assertThat(Faultline.row(folder.resolve("run"), "select count(*) as n from requests")
                        .get("n")
                        .asInt())
                .isPositive();
        assertThat(folder.resolve("run/summary.json")).content().contains("\"abandoned\"");
    }

    private Faultline startAnHourLongRun() throws IOException {
        var run = new Faultline(
                folder, "run", LIVE, "--set", "warmup=0s", "--set", "duration=1h", "--out", "run", "--json");
        try {
            run.awaitMessage("([3-9]|\\d\\d)\\.\\ds +" + CONFIRMING);
            run.children();
            assertThat(run.survivors()).hasSizeGreaterThanOrEqualTo(3);
            return run;
        } catch (RuntimeException | AssertionError e) {
            run.close();
            throw e;
        }
    }

    private static void saveByRenaming(Path file, String text) throws IOException {
        Files.move(Files.writeString(file.resolveSibling("draft"), text), file, StandardCopyOption.ATOMIC_MOVE);
    }
}

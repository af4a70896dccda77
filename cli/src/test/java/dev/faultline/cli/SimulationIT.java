package dev.faultline.cli;

import static dev.faultline.cli.Outcome.LIVE;
import static dev.faultline.cli.Outcome.QUICKSTART;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.faultline.model.status.Summary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code ./faultline run --backend sim}, and {@code query} on its result. */
class SimulationIT {
    private static final String FINGERPRINT = "select bit_xor(hash(intended_ns, confirmed_ns))::varchar from requests";

    @TempDir
    static Path folder;

    private static Outcome quickstart;

    @BeforeAll
    static void runTheQuickstart() throws Exception {
        quickstart = simulate(QUICKSTART, "quickstart").exited(0);
    }

    @Test
    void theQuickstartLosesItsLeaderAndRecovers() throws Exception {
        Summary summary = quickstart.summary();

        assertThat(summary.backend()).isEqualTo("sim");
        assertThat(summary.passed()).isTrue();
        assertThat(summary.safety()).isEqualTo(Summary.Safety.HELD);
        assertThat(summary.requests().unconfirmed()).isZero();
        assertThat(summary.throughput()).isCloseTo(500, withinPercentage(4));
        assertThat(summary.timeline().get(5).p50Ms())
                .as("one or two hops of 2 ms")
                .isBetween(2.0, 8.0);
        assertThat(summary.timeline().get(5).leader()).isZero();
        assertThat(summary.timeline().get(19).leader()).isPositive();
        assertThat(summary.longestStallMs()).isBetween(100.0, 5_000.0);
        assertThat(summary.faults()).singleElement().satisfies(fault -> {
            assertThat(fault.replicas()).containsExactly(0);
            assertThat(fault.appliedAtMs()).isBetween(10_000.0, 10_005.0);
            assertThat(fault.recoveryMs()).isCloseTo(summary.longestStallMs(), within(50.0));
        });
        assertThat(quickstart.err()).containsPattern("req/s +p50 .* p99 .* leader \\d +faults silence-leader");
        assertThat(folder.resolve("quickstart/summary.json")).content().isEqualToIgnoringWhitespace(quickstart.out());
    }

    @Test
    void theRawDataAgreesWithTheSummary() throws Exception {
        JsonNode row = Faultline.row(
                folder.resolve("quickstart"),
                "select count(*) as offered, max(confirmed_ns - intended_ns) / 1e6 as slowest from requests");

        assertThat(row.get("offered").asLong())
                .isEqualTo(quickstart.summary().requests().offered());
        assertThat(row.get("slowest").asDouble())
                .isCloseTo(quickstart.summary().latencyMs().max(), within(0.001));
    }

    @Test
    void queryPrintsATableAndRefusesBadSql() throws Exception {
        assertThat(Faultline.run(folder, "query", "quickstart", "-- A comment\nselect 'é' as name, 12 as n")
                        .exited(0)
                        .out())
                .isEqualTo("name   n\né     12\n");
        assertThat(Faultline.run(folder, "query", "quickstart", "from requests limit 0", "--json")
                        .exited(0)
                        .json())
                .isEmpty();
        assertThat(Faultline.run(folder, "query", "quickstart", "select nothing from requests")
                        .exited(2)
                        .err())
                .contains("nothing");
    }

    @Test
    void theSeedDecidesTheRun() throws Exception {
        simulate(QUICKSTART, "same").exited(0);
        simulate(QUICKSTART, "other", "--set", "seed=2").exited(0);

        assertThat(Faultline.row(folder.resolve("quickstart"), FINGERPRINT))
                .isEqualTo(Faultline.row(folder.resolve("same"), FINGERPRINT))
                .isNotEqualTo(Faultline.row(folder.resolve("other"), FINGERPRINT));
    }

    @Test
    void experimentYamlRunsAgain() throws Exception {
        Summary again =
                simulate("quickstart/experiment.yaml", "again").exited(0).summary();

        assertThat(folder.resolve("quickstart/experiment.yaml"))
                .content()
                .contains("replicas: [0]")
                .doesNotContain("role");
        assertThat(again.timeline()).isEqualTo(quickstart.summary().timeline());
    }

    @Test
    void aCrashAndAPartitionStallItAndAMissedObjectiveFailsIt() throws Exception {
        String live = Files.readString(Path.of(LIVE));
        Path file = Files.writeString(folder.resolve("storm.yaml"), live + """
                    - {name: kill, at: 2s, duration: 3s, target: {role: leader}, crash: {}}
                    - {name: split, at: 10s, duration: 3s, partition: {groups: [[0], [1], [2]]}}
                """);

        Summary summary = simulate(
                        file.toString(),
                        "storm",
                        "--set",
                        "duration=30s",
                        "--set",
                        "seed=1",
                        "--set",
                        "objectives.longestStall=2s")
                .exited(1)
                .summary();

        assertThat(summary.safety()).isEqualTo(Summary.Safety.HELD);
        assertThat(summary.requests().unconfirmed()).isZero();
        assertThat(summary.timeline().get(4).leader()).isPositive();
        assertThat(summary.timeline().get(11).confirmed()).isZero();
        assertThat(summary.faults())
                .extracting(Summary.FaultResult::name)
                .containsExactly("slow-links", "kill", "split");
        assertThat(summary.faults().getLast().recoveryMs()).isGreaterThanOrEqualTo(3_000);
        assertThat(summary.objectives())
                .extracting(Summary.ObjectiveResult::met)
                .containsExactly(false);
    }

    @Test
    void ctrlCLeavesAPartialResult() throws Exception {
        try (var run = new Faultline(folder, "run", LIVE, "--backend=sim", "--set", "duration=1000h")) {
            run.awaitMessage("faults slow-links");
            run.pressCtrlC();

            assertThat(run.finish().exited(130).out())
                    .startsWith("live: PARTIAL RESULT, interrupted")
                    .containsPattern("Result: results/live-\\d{8}-\\d{6}\n");
        }
    }

    @Test
    void badInputAndATakenFolderAreRefused() throws Exception {
        assertThat(simulate(QUICKSTART, "unused", "--set", "replicas=2").refusal())
                .contains("spec.replicas: too few");
        assertThat(folder.resolve("unused")).doesNotExist();
        assertThat(simulate(QUICKSTART, "quickstart").refusal()).contains("never overwritten");
    }

    /** An ssh login often names a locale that the machine lacks. */
    @ParameterizedTest
    @ValueSource(strings = {"LANG=C", "LANG=C.UTF-8", "LANG=xx_XX.UTF-8", "LANG=C.UTF-8 LC_TIME=xx_XX.UTF-8"})
    void aFileWithAccentsInItsPathIsReadInAnyLocale(String locale, @TempDir Path home) throws Exception {
        Files.copy(
                Path.of(QUICKSTART), Files.createDirectory(home.resolve("été")).resolve("größe.yaml"));
        List<String> environment = List.of(("LC_ALL= LC_CTYPE= " + locale).split(" "));

        try (var validate = new Faultline(home, environment, "validate", "été/größe.yaml")) {
            assertThat(validate.finish().exited(0).out()).startsWith("Experiment quickstart is valid");
        }
    }

    private static Outcome simulate(String file, String out, String... more) throws Exception {
        Stream<String> args = Stream.of("run", file, "--backend", "sim", "--json", "--out", out);
        return Faultline.run(folder, Stream.concat(args, Stream.of(more)).toArray(String[]::new));
    }
}

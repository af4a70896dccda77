package dev.faultline.cli;

import static dev.faultline.cli.MainTest.execute;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The command's half of the table that the cluster's ValidityIT reads too. */
class ValidityTest {
    private static final String RAFT = "algorithm: {name: raft}";

    @TempDir
    static Path folder;

    private static String resource(String kind, String name, String spec) {
        return "---\n{apiVersion: faultline.dev/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}\n"
                .formatted(kind, name, spec);
    }

    private static Outcome validate(String yaml) throws IOException {
        return execute(
                "validate", Files.writeString(folder.resolve("file.yaml"), yaml).toString());
    }

    @ParameterizedTest
    @CsvFileSource(files = "../cluster-tests/src/test/resources/validity.txt", delimiter = '|')
    void theCommandGivesTheTablesVerdict(String verdict, String named, String kind, String spec) throws IOException {
        String user = kind.equals("FaultSchedule") ? resource("Experiment", "user", RAFT + ", faultSchedule: row") : "";
        Outcome outcome = validate(resource(kind, "row", spec) + user);

        if (verdict.equals("valid")) {
            outcome.exited(0);
        } else {
            assertThat(outcome.refusal()).contains(named);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Upper", "a..b", "a.-b", "a_b", "7", "no"})
    void aNameThatKubernetesRefusesIsRefused(String name) throws IOException {
        assertThat(validate(resource("Experiment", name, RAFT)).refusal()).contains("metadata.name");
    }

    @Test
    void aNameMayBeAsLongAsInKubernetes() throws IOException {
        validate(resource("Experiment", "a".repeat(253), RAFT)).exited(0);
        validate(resource("Experiment", "a".repeat(254), RAFT)).refusal();
    }

    @Test
    void namesStayTextInTheReportTheDatabaseAndTheFileThatRunsAgain() throws IOException {
        String odd = "=1+1\"</td><script>'); DROP TABLE requests; --$(id)";
        String faults =
                "faults: [{name: '%s', slow: {delay: 1us}}, {name: 'y', slow: {delay: 2us}}, {name: '0x1f', disk: {latency: 1us}}]"
                        .formatted(odd.replace("'", "''"));
        Path file = Files.writeString(
                folder.resolve("odd.yaml"),
                resource("Experiment", "odd", RAFT + ", warmup: 1s, duration: 1s, faultSchedule: odd")
                        + resource("FaultSchedule", "odd", faults));
        Path out = folder.resolve("odd");

        execute("run", file.toString(), "--backend", "sim", "--out", out.toString())
                .exited(0);

        assertThat(execute("query", out.toString(), "SELECT DISTINCT name FROM fault_events", "--json")
                        .exited(0)
                        .json()
                        .findValuesAsText("name"))
                .containsExactlyInAnyOrder(odd, "y", "0x1f");
        assertThat(out.resolve("report.html"))
                .content()
                .contains("&lt;script&gt;")
                .doesNotContain("<script>");
        assertThat(execute("validate", out.resolve("experiment.yaml").toString(), "--json")
                        .exited(0)
                        .json()
                        .at("/items/1/spec/faults")
                        .findValuesAsText("name"))
                .containsExactlyInAnyOrder(odd, "y", "0x1f");
    }
}

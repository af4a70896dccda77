package dev.faultline.cli;

import static dev.faultline.cli.MainTest.execute;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.model.status.Summary;
import dev.faultline.results.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a result that format version 1 wrote. Users keep such folders, so it is never written anew: a change that fails
 * here needs the next version, and a fixture of its own.
 */
class FormatTest {
    private static final Path FIXTURE = Outcome.ROOT.resolve("cli/src/test/resources/format-1");
    private static final String COLUMNS =
            "select table_name, column_name, data_type from information_schema.columns order by all";

    @TempDir
    Path folder;

    private Path stored;

    @BeforeEach
    void copyTheFixture() throws IOException {
        stored = Files.createDirectory(folder.resolve("stored"));
        for (String name : List.of("summary.json", "run.duckdb", "experiment.yaml", "report.html")) {
            Files.copy(FIXTURE.resolve(name), stored.resolve(name));
        }
    }

    @Test
    void itsSummaryIsReadWholeAndAgreesWithItsTables() throws IOException {
        var json = new ObjectMapper();
        Summary summary = Results.finish(stored);
        JsonNode read = json.readTree(Results.json(summary));
        JsonNode figures = query(stored, """
                select count(confirmed_ns) as confirmed, quantile_disc(latency_ns / 1e6, 0.99) as p99,
                    (select count(*) from leader_changes) as changes, (select max(symbol) from injections) as symbol
                from requests""").get(0);

        assertThat(read.properties())
                .containsAll(
                        json.readTree(stored.resolve("summary.json").toFile()).properties());
        assertThat(summary.formatVersion()).isOne();
        assertThat(figures.get("confirmed").asLong())
                .isEqualTo(summary.requests().confirmed())
                .isEqualTo(150);
        assertThat(figures.get("p99").asDouble()).isEqualTo(summary.latencyMs().p99());
        assertThat(figures.get("changes").asInt()).isOne();
        assertThat(figures.get("symbol").asText()).isEqualTo("balance");
    }

    @Test
    void itIsReportedAloneAndBesideItsExperimentRunAgain() {
        Path again = folder.resolve("again");
        Summary summary = execute(
                        "run", stored + "/experiment.yaml", "--backend=sim", "--set=seed=2", "--out=" + again, "--json")
                .exited(0)
                .summary();
        execute("report", stored.toString(), "--out=" + folder.resolve("one.html"))
                .exited(0);
        execute("report", stored.toString(), again.toString(), "--out=" + folder.resolve("two.html"))
                .exited(0);

        assertThat(summary.requests()).isEqualTo(Results.finish(stored).requests());
        assertThat(summary.faults()).extracting(Summary.FaultResult::name).containsExactly("kill", "lie", "flip");
        assertThat(query(again, COLUMNS))
                .as("what a query of version 1 may name")
                .containsAll(query(stored, COLUMNS));
        assertThat(folder.resolve("one.html")).content().contains("format-1", "<svg", "kill", "masked");
        assertThat(folder.resolve("two.html")).content().contains("2 of 2 runs passed", "<svg");
    }

    @Test
    void markedAsInterruptedItKeepsItsFiguresAndHasNoVerdict() throws IOException {
        Summary before = Results.finish(stored);

        Results.markInterrupted(stored, "It was evicted.");

        Summary after = Results.finish(stored);
        assertThat(List.of(before.exitStatus(), after.exitStatus())).containsExactly(0, 3);
        assertThat(after.passed()).isFalse();
        assertThat(after.latencyMs()).isEqualTo(before.latencyMs());
        assertThat(SummaryText.of(after)).contains("PARTIAL RESULT", "It was evicted.");
        assertThat(stored.resolve("report.html")).content().contains("Ending: interrupted (It was evicted.)");
    }

    private static JsonNode query(Path result, String sql) {
        return execute("query", result.toString(), sql, "--json").exited(0).json();
    }
}

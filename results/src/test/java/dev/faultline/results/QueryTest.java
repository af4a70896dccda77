package dev.faultline.results;

import static dev.faultline.results.Script.row;
import static dev.faultline.results.Script.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.model.BadInput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest {
    @TempDir
    static Path dir;

    @BeforeAll
    static void finishARun() {
        new Script().steady(0, 1000).end(1000, 1000).finish(dir);
    }

    private static final class Sink implements RowSink {
        final long mostRows;
        List<String> names;
        long rows;

        Sink(long mostRows) {
            this.mostRows = mostRows;
        }

        @Override
        public void columns(List<String> names) {
            this.names = names;
        }

        @Override
        public void row(List<Object> values) {
            if (++rows > mostRows) {
                throw new CancellationException();
            }
        }
    }

    @Test
    void valuesArePlain() {
        assertThat(rows(dir, """
                SELECT NULL, true, sum(2), 1.50, 'nan'::DOUBLE, '-inf'::FLOAT, 'é', [[1], NULL], {a: [2]}, MAP {1: 'x'},
                    DATE '2020-01-02', INTERVAL 3 SECOND, '\\xAB'::BLOB, ''::BLOB"""))
                .containsExactly(row(
                        null,
                        true,
                        BigInteger.TWO,
                        new BigDecimal("1.50"),
                        "NaN",
                        "-Infinity",
                        "é",
                        row(List.of(1), null),
                        Map.of("a", List.of(2)),
                        Map.of("1", "x"),
                        "2020-01-02",
                        "00:00:03",
                        "ab",
                        ""));
    }

    @Test
    void columnNamesAreDistinctAndComeEvenWithNoRows() {
        var sink = new Sink(0);
        Results.query(dir, "SELECT 1 AS a, 2 AS a, 3 AS a_1, 4 AS a WHERE false", sink);

        assertThat(sink.names).containsExactly("a", "a_2", "a_1", "a_3");
    }

    @Test
    void anAnswerTooLargeForAnyMemoryIsStreamed() {
        assertThatThrownBy(() -> Results.query(dir, "FROM range(1000000000000)", new Sink(10_000)))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void aFailurePartWayIsNotTakenForTheEndOfTheAnswer() {
        var sink = new Sink(Long.MAX_VALUE);

        assertThatThrownBy(() ->
                        Results.query(dir, "SELECT if(i = 500000, error('too late'), i) FROM range(600000) t(i)", sink))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("too late");
        assertThat(sink.rows).isPositive();
    }

    @Test
    void earlierStatementsMayPrepareTheLast() {
        assertThat(rows(dir, "CREATE TEMP TABLE early AS FROM requests WHERE request < 3; SELECT count(*) FROM early;"))
                .containsExactly(row(3L));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELEC 1 | syntax error",
                "FROM request | Did you mean \"requests\"",
                "SELECT latency FROM requests | latency_ns",
                "SELECT 'x'::INT | Could not convert",
                "'' | is empty",
                "; | SQL",
                "CREATE TEMP TABLE t (a INT) | gives no rows"
            })
    void badSqlGetsOneLineThatNamesTheCause(String sql, String cause) {
        assertThatThrownBy(() -> rows(dir, sql))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(cause)
                .hasMessageNotContainingAny("\n", "pending query");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM requests",
                "DROP TABLE requests",
                "COPY requests TO 'DIR/summary.json'",
                "EXPORT DATABASE 'DIR/export'",
                "ATTACH 'DIR/other.duckdb'",
                "SET enable_external_access = true",
                "COPY requests TO 'DIR/run.duckdb'",
                "COPY requests TO 'DIR/run.duckdb' (USE_TMP_FILE false)",
                "COPY requests TO 'DIR/run.duckdb.wal' (USE_TMP_FILE false)"
            })
    void itCannotChangeTheResult(String sql) throws IOException {
        Map<String, String> before = contents();

        assertThatThrownBy(() -> rows(dir, sql.replace("DIR", dir.toString())))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("a query only reads");
        assertThat(contents().equals(before)).as("the folder is unchanged").isTrue();
    }

    @Test
    void itFetchesNoExtension() {
        assertThat(
                        rows(
                                dir,
                                "SELECT value FROM duckdb_settings() WHERE name IN ('autoinstall_known_extensions', 'autoload_known_extensions', 'enable_external_access')"))
                .containsExactly(row("false"), row("false"), row("false"));
    }

    private static Map<String, String> contents() throws IOException {
        Map<String, String> contents = new TreeMap<>();
        for (String name : dir.toFile().list()) {
            contents.put(name, Files.readString(dir.resolve(name), StandardCharsets.ISO_8859_1));
        }
        return contents;
    }
}

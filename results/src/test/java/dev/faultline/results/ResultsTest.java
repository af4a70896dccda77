package dev.faultline.results;

import static dev.faultline.results.Script.MS;
import static dev.faultline.results.Script.row;
import static dev.faultline.results.Script.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.faultline.model.BadInput;
import dev.faultline.model.plan.Objective;
import dev.faultline.model.status.Summary;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultsTest {
    private static final String[] RESULT_FILES = {"run.duckdb", "summary.json", "report.html", "experiment.yaml"};

    @TempDir
    Path dir;

    private static Script brief() {
        return new Script().steady(0, 1000).end(1000, 1000);
    }

    @Test
    void everyEventIsInItsTable() {
        var script = new Script().leader(-9, 0, 0).request(-3, 1);
        RunEvent.Offered first = script.offer(0, 2);
        script.offerNs(4 * MS, true, 3 * MS);
        script.offerNs(RunEvent.Offered.NEVER_SENT, true, 4 * MS);
        script.add(new RunEvent.Distrusted(5, 2, "wiped"))
                .confirm(first, 6)
                .fault("it's", 5)
                .step(0, RunEvent.Step.CHANGED, 6)
                .lift(7)
                .leader(7, 0, -1)
                .leader(8, 1, 1)
                .add(
                        new RunEvent.StateHashed(1, 2, -3),
                        new RunEvent.Usage(1, 2, 3, 4, OptionalLong.of(5), 6, 7),
                        new RunEvent.Usage(2, 2, 3, 4, OptionalLong.empty(), 6, 7),
                        new RunEvent.Traffic(1, 2, "Prepare", 3, 4, 5),
                        new RunEvent.Measured(1, 2, "view", 3),
                        new RunEvent.Placed(0, false, null),
                        new RunEvent.Placed(3, true, "eu"),
                        new RunEvent.RoundTrip(1, 2, 0, 4, 3, true, 5),
                        new RunEvent.Lifecycle(6, 2, "killed", "größe 😀"),
                        new RunEvent.EvidenceLost(7, 2, "gone"))
                .end(10, 10)
                .finish(dir);

        assertThat(rows(dir, "FROM requests ORDER BY request"))
                .containsExactly(
                        row(1L, 0L, 2 * MS, 6 * MS, false, 6 * MS, 3),
                        row(2L, 2 * MS, 2 * MS, 6 * MS, false, 4 * MS, 3),
                        row(3L, 3 * MS, 4 * MS, null, true, null, 3),
                        row(4L, 4 * MS, null, null, true, null, null));
        assertThat(rows(dir, "FROM warmup_requests")).containsExactly(row(0L, -3 * MS, -3 * MS, MS, false, 4 * MS, 3));
        assertThat(rows(dir, "FROM fault_events"))
                .containsExactly(
                        row(5 * MS, 0, "it's", "omission", List.of(0), "planned"),
                        row(5 * MS, 0, "it's", "omission", List.of(0), "applied"),
                        row(6 * MS, 0, "it's", "omission", List.of(0), "changed"),
                        row(7 * MS, 0, "it's", "omission", List.of(0), "lifted"));
        assertThat(rows(dir, "FROM leaders"))
                .containsExactly(row(-9 * MS, 0L, 0), row(7 * MS, 0L, null), row(8 * MS, 1L, 1));
        assertThat(rows(dir, "FROM leader_changes")).containsExactly(row(8 * MS, 1L, 0, 1));
        assertThat(rows(dir, "FROM resources"))
                .containsExactly(row(1L, 2, 3L, 4L, 5L, 6L, 7L), row(2L, 2, 3L, 4L, null, 6L, 7L));
        assertThat(rows(dir, "FROM messages")).containsExactly(row(1L, 2, "Prepare", 3L, 4L, 5L));
        assertThat(rows(dir, "FROM metrics")).containsExactly(row(1L, 2, "view", 3L));
        assertThat(rows(dir, "FROM lifecycle"))
                .containsExactly(
                        row(5L, 2, "distrusted", "wiped"),
                        row(6L, 2, "killed", "größe 😀"),
                        row(7L, 2, "evidence lost", "gone"));
        assertThat(rows(dir, "FROM deliveries WHERE replica = 2"))
                .containsExactly(row(1L, 2, true, 1, 1L, -1L), row(2L, 2, false, 2, 2L, -2L));
        assertThat(rows(dir, "FROM nodes")).containsExactly(row(0, false, null), row(3, true, "eu"));
        assertThat(rows(dir, "FROM round_trips")).containsExactly(row(1L, 2, 0, 4L, 5L));
        assertThat(rows(dir, "FROM states")).containsExactly(row(2L, 1, true, -3L));
        assertThat(rows(dir, "FROM run_info")).contains(row("formatVersion", "1"), row("seed", "7"), row("java", "25"));
    }

    @Test
    void eachReplicasNodesAreKeptInOrderAndARestartedSidecarIsWarnedOf() {
        Summary summary = new Script()
                .request(1, 2)
                .add(
                        new RunEvent.Hosted(1, 1, "b"),
                        new RunEvent.Hosted(2, 0, "c"),
                        new RunEvent.Hosted(3, 1, "a"),
                        new RunEvent.Hosted(4, 0, "c"),
                        new RunEvent.SidecarRestarted(5 * MS, 2, "vmi"))
                .end(10, 10)
                .finish(dir);

        assertThat(summary.hosts())
                .containsExactly(new Summary.Hosts(0, List.of("c")), new Summary.Hosts(1, List.of("b", "a")));
        assertThat(rows(dir, "FROM lifecycle"))
                .contains(row(3L, 1, "hosted", "a"), row(5 * MS, 2, "sidecar restarted", "vmi"));
        assertThat(summary.warnings()).anyMatch(warning -> warning.startsWith("At 5ms the vmi sidecar of replica 2"));
        assertThat(dir.resolve("report.html")).content().contains("replica 0 on c; replica 1 on b, then a");
    }

    @Test
    void liesAreSummedAndOneThatWasNeverToldIsWarnedOf() throws IOException {
        Summary summary = new Script()
                .request(1, 2)
                .add(
                        new RunEvent.Lied(1, 2, "deviating", "", 0),
                        new RunEvent.Lied(1, 2, "corrupted", "", 0),
                        new RunEvent.Lied(2, 2, "corrupted", "Prepare", 1000),
                        new RunEvent.Lied(3, 2, "corrupted", "Commit", 234),
                        new RunEvent.Lifecycle(4 * MS, 2, "halted", "In message Commit: Boom\n\tat Pbft"))
                .end(10, 10)
                .finish(dir);

        assertThat(summary.lies())
                .containsExactly(new Summary.Lies(2, "corrupted", 1234), new Summary.Lies(2, "deviating", 0));
        assertThat(rows(dir, "FROM lies"))
                .containsExactly(row(2L, 2, "corrupted", "Prepare", 1000L), row(3L, 2, "corrupted", "Commit", 234L));
        assertThat(summary.warnings())
                .contains(
                        "Replica 2 was to lie, but sent no deviating message.",
                        "At 4ms replica 2 threw and halted, which counts as a fault's effect. In message Commit: Boom.");
        assertThat(dir.resolve("report.html"))
                .content()
                .containsIgnoringWhitespaces("<td>corrupted</td><td>1,234</td>");
    }

    @Test
    void theRequestsOfALongerRunAreAllThere() {
        var script = new Script();
        for (long batch = 0; batch < 300; batch++) {
            RunEvent.Offered offered = script.offerNs(
                    batch * 1000 + 999,
                    false,
                    LongStream.range(batch * 1000, batch * 1000 + 999).toArray());
            if (batch % 100 != 7) {
                script.confirmNs(offered, batch * 1000 + 5000);
            }
        }
        script.end(1, 1).finish(dir);

        assertThat(
                        rows(
                                dir,
                                "SELECT count(DISTINCT request), count(confirmed_ns), min(latency_ns), max(latency_ns) FROM requests WHERE intended_ns = request + request // 999"))
                .containsExactly(row(299_700L, 296_703L, 4002L, 5000L));
    }

    @Test
    void theSummaryFileHasTheDocumentedNamesAndKeepsItsNulls() throws IOException {
        var script = new Script(new Objective.P99(Duration.ofSeconds(1))).fault("f", 1);
        script.offer(2);
        script.end(1000, 1000).finish(dir);
        JsonNode json = Json.MAPPER.readTree(dir.resolve("summary.json").toFile());

        assertThat(json.fieldNames())
                .toIterable()
                .contains(
                        "formatVersion",
                        "experiment",
                        "backend",
                        "algorithm",
                        "replicas",
                        "seed",
                        "networkEngine",
                        "passed",
                        "safety",
                        "assumptionsExceeded",
                        "objectives",
                        "requests",
                        "throughput",
                        "latencyMs",
                        "longestStallMs",
                        "faults",
                        "timeline",
                        "warnings");
        assertThat(json.get("safety").asText()).isEqualTo("held");
        assertThat(Stream.of(
                        "/latencyMs/p50",
                        "/objectives/0/value",
                        "/faults/0/liftedAtMs",
                        "/faults/0/recoveryMs",
                        "/timeline/0/p99Ms"))
                .allMatch(pointer -> json.at(pointer).isNull());
    }

    @Test
    void aFinishedRunIsFinal() throws IOException {
        Summary summary = new RandomRun(3).script.finish(dir);
        var written = Files.getLastModifiedTime(dir.resolve("run.duckdb"));

        assertThat(Results.finish(dir)).isEqualTo(summary);
        assertThat(Files.getLastModifiedTime(dir.resolve("run.duckdb"))).isEqualTo(written);
        assertThat(dir.toFile().list()).containsExactlyInAnyOrder(RESULT_FILES);
    }

    @Test
    void aFinishThatFailedOrWasKilledIsDoneAgain() throws IOException {
        brief().spool(dir);
        Files.writeString(Files.createDirectory(dir.resolve("spool.scratch")).resolve("run.duckdb"), "half");
        Files.createDirectories(dir.resolve("summary.json/in-the-way"));
        assertThatThrownBy(() -> Results.finish(dir))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("the recording is kept");

        new ResultFolder(dir.resolve("summary.json")).delete();

        assertThat(Results.finish(dir).requests().confirmed()).isEqualTo(100);
        assertThat(dir.toFile().list()).containsExactlyInAnyOrder(RESULT_FILES);
    }

    @Test
    void twoCallersAtOnceGetTheSameResult() {
        brief().spool(dir);
        var other = CompletableFuture.supplyAsync(() -> Results.finish(dir));

        assertThat(Results.finish(dir)).isEqualTo(other.join());
    }

    @ParameterizedTest
    @ValueSource(strings = {"it's \"mine\" ", "[a]*{b,c}", "why?", "a;b=c", "a\\b %20 #:~$HOME"})
    void anyFolderNameWorks(String name) {
        Path out = dir.resolve(name);
        brief().finish(out);

        assertThat(rows(out, "SELECT count(*) FROM requests")).containsExactly(row(100L));
        assertThat(dir.toFile().list()).containsExactly(name);
        assertThat(out.toFile().list()).containsExactlyInAnyOrder(RESULT_FILES);
    }

    /** Records a second and a half of a run, finds that it cannot finish it yet, and waits to be killed. */
    static final class Recorded {
        public static void main(String[] args) throws IOException {
            Path dir = Path.of(args[0]);
            try (Spool spool = Spool.create(dir, Script.info())) {
                new Script()
                        .steady(0, 1500)
                        .add(new RunEvent.Tick(2000 * MS))
                        .events
                        .forEach(spool::record);
                assertThatThrownBy(() -> Results.finish(dir)).hasMessageContaining("still going");
                System.out.println("recording");
                System.in.read();
            }
        }
    }

    @Test
    void theNextQueryFinishesARunThatWasKilledButLeavesALiveOneAlone() throws Exception {
        Path out = dir.resolve("run");
        Process recorder = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Recorded.class.getName(),
                        out.toString())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(recorder.inputReader(StandardCharsets.UTF_8).readLine()).isEqualTo("recording");
            // Read as a plain file, which takes no lock.
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> Files.readString(out.resolve("spool"), StandardCharsets.ISO_8859_1)
                            .contains("Tick"));

            assertThatThrownBy(() -> rows(out, "SELECT 1"))
                    .isInstanceOf(BadInput.class)
                    .hasMessageContaining("still going");
            assertThat(out.toFile().list()).containsExactlyInAnyOrder("spool", "experiment.yaml");
        } finally {
            recorder.destroyForcibly().waitFor();
        }

        assertThat(rows(out, "SELECT count(*) FROM requests")).containsExactly(row(150L));
        Summary summary = Results.finish(out);
        assertThat(summary.ending()).isEqualTo(Summary.Ending.ABANDONED);
        assertThat(summary.durationMs()).isEqualTo(2000);
        assertThat(summary.exitStatus()).isEqualTo(3);
        assertThat(out.toFile().list()).containsExactlyInAnyOrder(RESULT_FILES);
    }

    @Test
    void aRunKilledBeforeItsFirstEventStillOpens() {
        Summary summary = new Script().finish(dir);

        assertThat(summary.throughput()).isNull();
        assertThat(rows(dir, "FROM requests")).isEmpty();
    }

    @Test
    void whatIsNoResultIsBadInput() throws IOException {
        assertRefused(dir.resolve("missing"), "there is no such folder");
        assertRefused(dir, "this is no result");
        assertThat(dir).isEmptyDirectory();

        Files.writeString(dir.resolve("run.duckdb"), "not a database");
        Files.writeString(dir.resolve("summary.json"), "{\"formatVersion\": 1, \"exp");
        assertRefused(dir, "cannot be read");

        Files.writeString(dir.resolve("spool"), "someone else's file");
        assertRefused(dir, "it is not a recording");
        assertThat(dir.resolve("spool")).exists();
    }

    @Test
    void anotherFormatVersionIsRefused() throws IOException, SQLException {
        Path spool = brief().spool(dir).resolve("spool");
        byte[] recorded = Files.readAllBytes(spool);
        Files.write(
                spool, ByteBuffer.wrap(recorded.clone()).putInt(Long.BYTES, 2).array());
        assertRefused(dir, "format version 2");

        Files.write(spool, recorded);
        Results.finish(dir);
        Files.writeString(dir.resolve("summary.json"), "{\"formatVersion\": 2}");
        try (var connection = Database.open(dir.resolve("run.duckdb"), "READ_WRITE", Map.of())) {
            Database.execute(connection, "UPDATE run_info SET value = '2' WHERE name = 'formatVersion'; COMMIT");
        }
        assertRefused(dir, "format version 2");
    }

    private static void assertRefused(Path folder, String cause) {
        assertThatThrownBy(() -> Results.finish(folder))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll(folder.toString(), cause);
        assertThatThrownBy(() -> rows(folder, "SELECT 1"))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll(folder.toString(), cause);
    }
}

package dev.faultline.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.model.BadInput;
import dev.faultline.model.plan.CampaignCourse;
import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary.Finished;
import dev.faultline.results.CampaignSummary.Probe;
import dev.faultline.results.report.ComparisonReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonReportTest {
    @TempDir
    Path dir;

    private final List<Map<String, Object>> parameters = new ArrayList<>();
    private final List<List<Finished>> groups = new ArrayList<>();

    private Summary runWithLatency(long millis) throws IOException {
        return new Script()
                .request(0, millis)
                .request(1000, 1000 + millis)
                .end(2000, 2000)
                .figures(dir);
    }

    private void group(String algorithm, String path, Object value, long... latencies) throws IOException {
        var own = new LinkedHashMap<String, Object>(Map.of("algorithm.name", algorithm));
        own.put(path, value);
        parameters.add(own);
        var runs = new ArrayList<Finished>();
        for (long latency : latencies) {
            runs.add(new Finished(groups.size() + "-r" + runs.size(), runWithLatency(latency)));
        }
        groups.add(runs);
    }

    private CampaignSummary summary() {
        return CampaignSummary.of("test", 1, false, parameters, groups);
    }

    private String page() throws IOException {
        return ComparisonReport.of(summary());
    }

    @Test
    void theTableSaysWhichDifferencesAreWithinTheNoise() throws IOException {
        group("a", "network.latency", "1ms", 10, 11, 12);
        group("a", "network.latency", "500us", 5, 5, 5);
        group("b", "network.latency", "1ms", 10, 12, 14);
        group("b", "network.latency", "500us", 2, 2, 2);
        group("c", "network.latency", "1ms", 20, 21, 22);
        group("c", "network.latency", "500us", 9);

        assertThat(Exports.rows(page()).subList(0, 6))
                .map(row -> String.join(" | ", List.of(row.split(" \\| ")).subList(0, 5)))
                .containsExactly(
                        "a | 1ms | 3 | 0 | 11ms ±2.484ms ★",
                        "b | 1ms | 3 | 0 | 12ms ±4.968ms ≈",
                        "c | 1ms | 3 | 0 | 21ms ±2.484ms",
                        "a | 500us | 3 | 0 | 5ms ±0s",
                        "b | 500us | 3 | 0 | 2ms ±0s ★",
                        "c | 500us | 1 | 0 | 9ms ?");
    }

    @Test
    void whereAllIsNoiseNoneIsBest() throws IOException {
        group("a", "replicas", 3, 10, 11, 12);
        group("b", "replicas", 3, 10, 12, 14);

        assertThat(column(3, 2)).containsExactly("11ms ±2.484ms ≈", "12ms ±4.968ms ≈");
    }

    @Test
    void aRowThatViolatedSafetyIsNeverBest() throws IOException {
        add(
                "unsafe",
                new Finished(
                        "1",
                        new Script()
                                .request(0, 1)
                                .add(new RunEvent.Breach(Summary.Check.ANSWERS, null, List.of(), "wrong"))
                                .end(9, 9)
                                .finish(dir)));
        add("slow", new Finished("2", runWithLatency(50)));

        assertThat(column(3, 2)).containsExactly("1ms", "50ms ★");
    }

    @Test
    void aHarmlessFaultsRecoveryIsNeitherShownNorRankedNorDrawn() throws IOException {
        add("stalls", stalling(1000, 2000), stalling(1000, 2000));
        add("harmless", stalling(4000, 4020), stalling(4000, 4020));

        assertThat(column(7, 2)).containsExactly("1s ±0s", "unclear");
        assertThat(Exports.download(page(), "recovery-by-algorithm-name.csv"))
                .contains("1000")
                .doesNotContain("3020");
        assertThat(summary().groups().getLast().recoveryMs().mean())
                .as("as defined")
                .isEqualTo(3020);
    }

    @Test
    void aHarmlessFaultDoesNotHideTheRecoveryFromAnother() throws IOException {
        Script both = new Script()
                .fault("kill", 0)
                .request(0, 500)
                .steady(500, 1000)
                .fault("mild", 1000)
                .steady(1000, 4000);
        add("a", new Finished("1", both.request(4000, 4020).end(5000, 5000).figures(dir)));

        assertThat(column(6, 1)).containsExactly("500ms");
    }

    /** A fault at one second, and one request that waits. */
    private Finished stalling(long fromMs, long toMs) throws IOException {
        Script run = new Script()
                .steady(0, 1000)
                .fault("f", 1000)
                .steady(1000, fromMs)
                .request(fromMs, toMs);
        return new Finished("r", run.end(5000, 5000).figures(dir));
    }

    @Test
    void capacitiesThatOneStepOfTheSearchPartsAreNotToldApart() throws IOException {
        add("a", search("a0", 0, 1040), search("a1", 1, 1040));
        add("b", search("b0", 0, 1000), search("b1", 1, 1000));
        add("c", search("c0", 0, 900), search("c1", 1, 900));

        assertThat(column(6, 3)).containsExactly("1,040 ±0 ★", "1,000 ±0 ≈", "900 ±0");
    }

    @Test
    void comparedCampaignsKeepTheirCapacitiesAndTheirCaveats() throws IOException {
        var campaigns = new ArrayList<Path>();
        for (String loss : List.of("1", "2")) {
            Path campaign = Files.createDirectory(dir.resolve(loss));
            var runs = new ArrayList<Finished>();
            for (int repetition = 0; repetition < 2; repetition++) {
                int rate = 1000 / Integer.parseInt(loss) + 100 * repetition;
                Path run = stored(loss + "/at-" + rate, repetition, loss + "%", 10);
                Files.writeString(
                        run.resolve("experiment.yaml"),
                        "---\nspec: {workload: {rate: " + rate + "}}",
                        StandardOpenOption.APPEND);
                runs.add(search("at-" + rate, repetition, rate));
            }
            Results.save(campaign, CampaignSummary.of("c", 2, true, List.of(Map.of()), List.of(runs)));
            campaigns.add(campaign);
        }

        String page = Reports.of(campaigns);

        assertThat(Exports.rows(page).subList(0, 2))
                .map(row -> row.split(" \\| ", -1)[6])
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("1,050 ±"),
                        second -> assertThat(second).startsWith("550 ±"));
        assertThat(page)
                .contains("2 runs shared the machine", "Not all runs have finished")
                .doesNotContain("workload.rate");
    }

    private Finished search(String folder, int repetition, double rate) throws IOException {
        return new Finished(folder, runWithLatency(10), List.of(new Probe(repetition, rate, true, folder, List.of())));
    }

    private void add(String algorithm, Finished... runs) {
        parameters.add(Map.of("algorithm.name", algorithm));
        groups.add(List.of(runs));
    }

    private List<String> column(int index, int rows) throws IOException {
        return Exports.rows(page()).stream()
                .limit(rows)
                .map(row -> row.split(" \\| ", -1)[index])
                .toList();
    }

    @Test
    void eachAlgorithmHasALineOverEachAxisAndOverTime() throws IOException {
        group("a", "network.latency", "1ms", 10, 11, 30);
        group("a", "network.latency", "500us", 5, 5, 5);
        group("b", "network.latency", "1ms", 7);
        String page = page();

        assertThat(Exports.download(page, "p50-by-network-latency.csv").lines())
                .map(line -> line.replaceAll("(\\.\\d\\d)\\d+", "$1"))
                .containsExactly(
                        "series,network.latency (ms),p50 (ms),x ci95,y ci95", "a,0.5,5,,0", "a,1,17,,27.99", "b,1,7,,");
        assertThat(Exports.download(page, "p50-with-network-latency-1ms.csv").lines())
                .containsExactly("series,Time (s),Latency (ms)", "a,0,11", "a,1,11", "b,0,7", "b,1,7");
        assertThat(Exports.download(page, "p50-by-network-latency.svg")).containsOnlyOnce("class='error'");
    }

    @Test
    void aParameterThatFollowsFromTheAlgorithmDoesNotPartItsRivals() throws IOException {
        group("a", "replicas", 3, 1);
        group("b", "replicas", 4, 2);

        assertThat(Exports.download(page(), "p50.csv")).contains("a,0,1", "b,0,2");
        assertThat(page()).contains("differ only in algorithm.name and replicas,");
    }

    @Test
    void usersTextStaysTextInThePageAndInItsExports() throws IOException {
        group("=cmd|'x'", "path", "<i>\"a\", b", 1);
        group("b", "path", "<i>\"a\", b", 1);
        group("b", "path", "other", 2);
        String page = page();

        assertThat(page).doesNotContain("<i>");
        assertThat(Exports.download(page, "p50-by-path.csv")).contains("\n\"'=cmd|'x'\",\"<i>\"\"a\"\", b\",1,,");
        assertThat(Exports.download(page, "p50-by-path.svg"))
                .contains("&lt;i&gt;")
                .doesNotContain("<i>");
    }

    @Test
    void aRunThatDidNotPassIsNamedAndACampaignWithoutRunsHasNoVerdict() throws IOException {
        parameters.add(Map.of());
        groups.add(List.of(new Finished("1-r0", new Script().request(0, 1).figures(dir))));

        assertThat(page()).containsSubsequence("No verdict", "0 of 1 runs passed", "1-r0: It did not complete");
        assertThat(ComparisonReport.of(CampaignSummary.of("test", 1, true, parameters, List.of(List.of()))))
                .containsSubsequence("No verdict", "Not all runs have finished");
    }

    @Test
    void storedRunsAreRepetitionsOnlyIfAllButTheirSeedsAgree() throws IOException {
        Path one = stored("one", 1, "1%", 10);
        Path other = stored("other", 2, "1%", 20);
        Path harsher = stored("harsher", 3, "2%", 50);

        List<String> rows = Exports.rows(Reports.of(List.of(one, other, harsher, one)));

        assertThat(rows.get(0)).startsWith("1% | 2 | 0 | 15ms ±63.53ms");
        assertThat(rows.get(1)).startsWith("2% | 1 | 0 | 50ms");
        assertThatThrownBy(() -> Reports.of(List.of(one, dir.resolve("none"))))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("there is no such folder");
    }

    @Test
    void aParameterThatOnlyOneAlgorithmHasIsNoColumn() throws IOException {
        var folders = new ArrayList<Path>();
        for (String algorithm :
                List.of("name: a, parameters: {own: 1, shared: 1}", "name: b, parameters: {shared: 2}")) {
            folders.add(stored("run" + folders.size(), 1, "1%", 10));
            Files.writeString(folders.getLast().resolve("experiment.yaml"), "spec: {algorithm: {" + algorithm + "}}");
        }

        assertThat(Reports.of(folders)).contains("algorithm.parameters.shared").doesNotContain("parameters.own");
    }

    private Path stored(String name, long seed, String loss, long latency) throws IOException {
        Path folder = Files.createDirectory(dir.resolve(name));
        Files.writeString(
                folder.resolve("summary.json"),
                Results.json(runWithLatency(latency)).replace("\"seed\" : 7", "\"seed\" : " + seed));
        Files.writeString(folder.resolve("experiment.yaml"), """
                spec: {seed: %d, faultSchedule: %s}
                ---
                spec: {faults: [{name: lossy, network: {loss: %s}}]}
                """.formatted(seed, name, loss));
        return folder;
    }

    /** These give t = 2.74 and 2.91 at 4 degrees, against 2.776. */
    @Test
    void welchsTestTurnsAtTheCriticalValue() {
        Estimate base = estimate(-1, 0, 1);

        assertThat(base.differs(3, estimate(1.24, 2.24, 3.24), 3)).contains(false);
        assertThat(base.differs(3, estimate(1.38, 2.38, 3.38), 3)).contains(true);
        assertThat(base.differs(3, estimate(9), 1)).isEmpty();
    }

    private static Estimate estimate(double... values) {
        return Estimate.of(DoubleStream.of(values).mapToObj(Optional::of).toList());
    }

    @Test
    void aLostRunIsShownAsFailedAndItsGroupHasNoFigures() throws IOException {
        var course = new CampaignCourse(
                "test",
                Stream.of(3, 5, 7)
                        .map(replicas -> new CampaignCourse.Group(Map.of("replicas", replicas), Optional.empty()))
                        .toList(),
                2,
                1);
        var summary = CampaignSummary.of(
                course,
                Map.of("2-r0", runWithLatency(10), "3-r0", runWithLatency(20), "3-r1", runWithLatency(30)),
                Map.of("1-r0", "no node", "1-r1", "no node", "2-r1", "<edited>"));

        assertThat(summary.groups())
                .extracting(group -> group.latencyMs().mean().mean())
                .containsExactly(null, null, 25.0);
        assertThat(ComparisonReport.of(summary))
                .contains("3 of 6 runs passed.", "1-r1 replicas=3 has no result: no node", "&lt;edited&gt;");
    }
}

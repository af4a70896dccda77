package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every query of the installed dashboards, asked of the chart's Prometheus, about a run that loses its leader, recovers,
 * and then stalls for good. A calm run goes on beside it, whose figures must stay apart.
 */
class DashboardsIT {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    private static final Prometheus PROMETHEUS = new Prometheus();
    private static final String CRASH = "{name: crash-leader, target: {role: leader}, crash: {}}";
    /** Grafana's {@code $__rate_interval} for the chart's data source. */
    private static final long RATE_INTERVAL_MS = 4_000;

    @TempDir
    static Path folder;

    /** When a scrape began, and the run's own time that it read. */
    private record Scrape(long epochMillis, double runSeconds) {}

    private static List<Dashboard> dashboards;
    private static JsonNode summary;
    private static Scrape calm;
    private static Scrape recovered;
    private static Scrape stalled;

    @BeforeAll
    static void run() throws IOException {
        dashboards = Dashboard.installed();
        String common = "warmup: 1s, drain: 1s, network: {engine: userspace, latency: 10ms}, ";
        schedule("");
        NAMESPACE
                .applyMinBft("faulty", common + "faultSchedule: faulty, workload: {rate: 200}")
                .ok();
        NAMESPACE
                .apply(
                        "Experiment",
                        "beside",
                        common + "algorithm: {name: raft}, replicas: 1, tolerate: 0, workload: {rate: 20}")
                .ok();
        NAMESPACE.awaitCondition("faulty", "Ready");
        NAMESPACE.awaitCondition("beside", "Ready");

        calm = scrapeWhen(series("requests_confirmed_total") + " > 600 and on () "
                + series("requests_confirmed_total").replace("faulty", "beside"));
        schedule(CRASH);
        scrapeWhen(series("leader_changes_total") + " > 0 and on () " + series("replica_up") + " == 0");
        double confirmed = PROMETHEUS.value(series("requests_confirmed_total"));
        recovered = scrapeWhen(series("requests_confirmed_total") + " > " + (confirmed + 1500));
        scrapeWhen(series("run_elapsed_seconds") + " > " + (recovered.runSeconds() + 1));
        schedule(CRASH + ", {name: silence, omission: {}}");
        stalled = scrapeWhen(series("requests_outstanding") + " > 800 and on () "
                + series("fault_active", "fault='silence'") + " offset 4s == 1");
        scrapeWhen(series("run_elapsed_seconds") + " > " + (stalled.runSeconds() + 1));

        Stream.of("faulty", "beside")
                .forEach(name -> NAMESPACE
                        .patch("experiment/" + name, "{\"stop\": true}")
                        .ok());
        NAMESPACE.awaitCondition("faulty", "Complete");
        summary = NAMESPACE.fetchSummary("faulty", folder.resolve("result"));
    }

    @Test
    void theVariablesOfferWhatRan() {
        Map<String, List<String>> options = dashboard("replicas").options(PROMETHEUS, choose("faulty"));

        assertThat(options.get("replica")).containsExactly("0", "1", "2");
        assertThat(options.get("metric"))
                .containsExactlyInAnyOrderElementsOf(
                        ask("SELECT DISTINCT name FROM metrics").findValuesAsText("name"));
        assertThat(Stream.of("experiment", "replicas", "comparison")).allSatisfy(name -> {
            Map<String, List<String>> offered = dashboard(name).options(PROMETHEUS, choose("faulty"));
            assertThat(offered.get("namespace")).contains(NAMESPACE.name());
            assertThat(offered.get("experiment")).containsExactly("beside", "faulty");
        });
    }

    @Test
    void everyQueryDrawsSomethingAtGrafanasOwnResolution() {
        assertThat(dashboards)
                .extracting(Dashboard::name)
                .containsExactlyInAnyOrder("experiment", "replicas", "comparison", "operator");
        assertSoftly(softly -> dashboards.stream()
                .flatMap(dashboard -> dashboard.queries(PROMETHEUS, choose("faulty")).stream())
                .forEach(query -> softly.assertThat(
                                PROMETHEUS
                                        .between(
                                                calm.epochMillis(), stalled.epochMillis(), query.over(RATE_INTERVAL_MS))
                                        .stream()
                                        .flatMap(series -> series.path("values").valueStream())
                                        .map(sample -> sample.get(1).asDouble(Double.NaN)))
                        .as("%s", query)
                        .anyMatch(Double::isFinite)));
    }

    @Test
    void everyPanelAgreesWithTheDatabaseAfterTheViewChange() throws IOException {
        Map<String, Double> shown = assertAgreement(recovered, "replicas/Lag");

        assertThat(shown.get("experiment/Leader changes: changes")).isPositive();
        assertThat(shown)
                .containsKey("replicas/Messages sent: ViewChange")
                .doesNotContainKey("experiment/Faults annotation: silence");
    }

    @Test
    void everyPanelAgreesWithTheDatabaseInTheStall() throws IOException {
        Map<String, Double> shown = assertAgreement(stalled, "nothing");

        assertThat(shown.get("experiment/Throughput: confirmed"))
                .isLessThan(shown.get("experiment/Throughput: offered"));
        assertThat(shown.entrySet())
                .anyMatch(series -> series.getKey().startsWith("replicas/Lag") && series.getValue() > 0)
                .anyMatch(series -> series.getKey().startsWith("replicas/Messages omitted"));
    }

    @Test
    void allExperimentsStandSideBySide() {
        Map<String, Double> shown =
                read(dashboard("comparison").queries(PROMETHEUS, Map.of("namespace", NAMESPACE.name())), stalled);

        assertThat(shown.get("comparison/Throughput: beside")).isBetween(10.0, 30.0);
        assertThat(shown.get("comparison/Leader changes so far: beside: raft, n=1"))
                .isZero();
        assertThat(shown)
                .containsAllEntriesOf(read(dashboard("comparison").queries(PROMETHEUS, choose("faulty")), stalled));
    }

    @Test
    void theOperatorsDashboardAgreesWithTheApiServer() {
        NAMESPACE.applyMinBft("waits", "faultSchedule: missing").ok();

        eventually(() -> {
            List<JsonNode> statuses = Command.run("kubectl", "get", "experiments", "-A", "-o", "json")
                    .json()
                    .findValues("items")
                    .getFirst()
                    .valueStream()
                    .map(experiment -> experiment.path("status"))
                    .toList();
            Map<String, Double> shown = read(
                    dashboard("operator").queries(PROMETHEUS, Map.of()), new Scrape(System.currentTimeMillis(), 0));

            for (String phase : List.of("Pending", "Starting", "Running", "Succeeded", "Failed")) {
                assertThat(shown).containsEntry("operator/Experiments: " + phase, (double) statuses.stream()
                        .filter(status -> status.path("phase").asText().equals(phase))
                        .count());
            }
            assertThat(shown)
                    .containsEntry("operator/Health: answers", 1.0)
                    .containsEntry("operator/Health: watches", 1.0);
            assertThat(shown.get("operator/Experiments with a problem: with a problem"))
                    .isPositive();
            assertThat(shown.get("operator/Reconciliations: experiments: success"))
                    .isPositive();
            assertThat(shown.get("operator/CPU: CPU"))
                    .isBetween(1e-4, (double) Runtime.getRuntime().availableProcessors());
        });
    }

    /** Both ways: a series that only one side has counts as zero on the other. Returns what the panels show. */
    private static Map<String, Double> assertAgreement(Scrape until, String exceptPanel) throws IOException {
        List<Dashboard.Query> queries = Stream.of("experiment", "replicas", "comparison")
                .flatMap(name -> dashboard(name).queries(PROMETHEUS, choose("faulty")).stream())
                .toList();
        Map<String, Double> shown = read(queries, until);
        var expected = new TreeMap<String, JsonNode>();
        ask(panelsSql(until)).forEach(row -> expected.put(row.path("series").asText(), row));

        assertSoftly(softly -> {
            for (Dashboard.Query query : queries) {
                softly.assertThat(expected.keySet())
                        .as("panels.sql has %s", query.panel())
                        .anyMatch(series -> series.startsWith(query.panel() + ": "));
            }
            Stream.concat(shown.keySet().stream(), expected.keySet().stream())
                    .distinct()
                    .filter(series -> !series.startsWith(exceptPanel))
                    .forEach(series -> {
                        JsonNode row = expected.getOrDefault(series, Command.parse("{}"));
                        double least = row.path("least").asDouble();
                        double most = row.path("most").asDouble();
                        // Prometheus stretches a rate by the window's spare millisecond.
                        softly.assertThat(shown.getOrDefault(series, 0.0))
                                .as(series)
                                .isBetween(least - Math.abs(least) / 1000, most + Math.abs(most) / 1000);
                    });
        });
        return shown;
    }

    /** Over a window from one scrape to another, so that Prometheus has nothing to extrapolate. */
    private static Map<String, Double> read(List<Dashboard.Query> queries, Scrape until) {
        var shown = new TreeMap<String, Double>();
        for (Dashboard.Query query : queries) {
            for (JsonNode series :
                    PROMETHEUS.at(until.epochMillis(), query.over(until.epochMillis() - calm.epochMillis() + 1))) {
                String name = query.panel() + ": " + query.legendOf(series);
                assertThat(shown.put(name, Prometheus.valueOf(series)))
                        .as("a second %s", name)
                        .isNull();
            }
        }
        return shown;
    }

    private static String panelsSql(Scrape until) throws IOException {
        String algorithm = summary.path("algorithm").asText() + ", n=" + summary.path("replicas");
        try (InputStream sql = DashboardsIT.class.getResourceAsStream("panels.sql")) {
            return new String(sql.readAllBytes(), StandardCharsets.UTF_8)
                    .replace("$FROM", String.valueOf(calm.runSeconds()))
                    .replace("$TO", String.valueOf(until.runSeconds()))
                    .replace("$SECONDS", String.valueOf((double) (until.epochMillis() - calm.epochMillis()) / 1e3))
                    .replace("$NAME", "faulty")
                    .replace("$SETUP", "faulty: " + algorithm)
                    .replace(
                            "$ENGINE",
                            algorithm + ", " + summary.path("networkEngine").asText());
        }
    }

    private static JsonNode ask(String sql) {
        return Command.run(
                        "./faultline",
                        "query",
                        "--json",
                        "--",
                        folder.resolve("result").toString(),
                        sql)
                .json();
    }

    /** The first that is seen to meet the condition, and that was quick enough to stand for one moment. */
    private static Scrape scrapeWhen(String condition) {
        String clock = series("run_elapsed_seconds");
        String when =
                "timestamp(%s) and on (pod) scrape_duration_seconds < 0.3 and on () (%s)".formatted(clock, condition);
        var millis = new AtomicLong();
        eventually(() -> millis.set(Math.round(PROMETHEUS.value(when) * 1000)));
        return new Scrape(
                millis.get(),
                Prometheus.valueOf(PROMETHEUS.at(millis.get(), clock).getFirst()));
    }

    private static String series(String metric, String... labels) {
        return "faultline_%s{namespace='%s', experiment='faulty', %s}"
                .formatted(metric, NAMESPACE.name(), String.join(", ", labels));
    }

    private static void schedule(String faults) {
        NAMESPACE.apply("FaultSchedule", "faulty", "faults: [" + faults + "]").ok();
    }

    private static Map<String, String> choose(String experiment) {
        return Map.of("namespace", NAMESPACE.name(), "experiment", experiment);
    }

    private static Dashboard dashboard(String name) {
        return dashboards.stream()
                .filter(dashboard -> dashboard.name().equals(name))
                .findAny()
                .orElseThrow();
    }
}

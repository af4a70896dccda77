package dev.faultline.results.report;

import static dev.faultline.results.Page.NONE;
import static dev.faultline.results.Page.number;
import static dev.faultline.results.Page.time;

import dev.faultline.model.status.Summary;
import dev.faultline.results.InjectionRows;
import dev.faultline.results.Page;
import dev.faultline.results.Recoveries;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's {@code report.html}. */
public final class RunReport {
    private final Summary run;
    private final RunDetails details;
    private final Page page;

    private RunReport(Summary run, RunDetails details) throws IOException {
        this.run = run;
        this.details = details;
        page = new Page(run.experiment(), "");
    }

    public static String of(Summary run, Connection database) throws IOException, SQLException {
        return new RunReport(run, RunDetails.read(database, run)).write();
    }

    private String write() {
        page.element(
                "p",
                run.algorithm() + " with " + run.application() + " on " + run.replicas() + " replicas (f = "
                        + run.tolerate() + "), measured for " + time(run.durationMs()) + " on the " + run.backend()
                        + " backend.");
        verdict();
        figures();
        var plots = new RunPlots(run, details);
        plots.overTime(page);
        plots.distribution(page);
        faults();
        costs();
        lies();
        injections();
        plots.resources(page);
        links();
        page.element("h2", "Setting");
        page.table(List.of(), setting(run).entrySet().stream().map(fact -> List.of(fact.getKey(), fact.getValue())));
        return page.finish();
    }

    private void verdict() {
        openVerdict(page, run.exitStatus());
        page.element(
                "p",
                "Safety " + (run.safety() == Summary.Safety.HELD ? "held." : run.safety() + ". " + run.safetyDetail()));
        if (run.ending() != Summary.Ending.COMPLETED) {
            page.element(
                    "p",
                    "Ending: " + run.ending() + (run.endingDetail().isEmpty() ? "" : " (" + run.endingDetail() + ")")
                            + ".");
        }
        page.table(
                List.of("Objective", "Limit", "Value", ""),
                run.objectives().stream()
                        .map(objective -> List.of(
                                objective.name(),
                                objective.limit(),
                                Objects.requireNonNullElse(objective.value(), NONE),
                                objective.met() ? "met" : "missed")));
        page.markup("</section>\n");
        list(page, "warnings", run.warnings());
    }

    private void figures() {
        Summary.Latency latency = run.latencyMs();
        page.markup("<dl>");
        page.figure(
                RunPlots.throughputName(RunPlots.isModelled(run)),
                run.throughput() == null ? NONE : number(run.throughput()) + "/s");
        page.figure("Confirmed", number((double) run.requests().confirmed()));
        page.figure("Unconfirmed", number((double) run.requests().unconfirmed()));
        if (run.completionMs() != null) {
            page.figure("Goal first held", time(run.completionMs()));
        }
        page.figure("Longest stall", time(run.longestStallMs()));
        page.figure("Leader changes", Objects.toString(run.leaderChanges(), NONE));
        page.figure("Mean latency", time(latency.mean()));
        page.figure("p50", time(latency.p50()));
        page.figure("p99", time(latency.p99()));
        page.figure("p99.9", time(latency.p999()));
        page.figure("Max", time(latency.max()));
        page.markup("</dl>\n");
    }

    private void faults() {
        if (!run.faults().isEmpty()) {
            page.element("h2", "Faults");
        }
        page.table(
                List.of("Name", "Kind", "Replicas", "Planned", "Applied", "Lifted", "Longest stall", "Recovery"),
                run.faults().stream()
                        .map(fault -> List.of(
                                fault.name(),
                                fault.kind(),
                                fault.replicas().stream().map(String::valueOf).collect(Collectors.joining(", ")),
                                time(fault.plannedAtMs()),
                                time(fault.appliedAtMs()),
                                time(fault.liftedAtMs()),
                                time(fault.stallMs()),
                                Recoveries.spell(fault, Page::time))));
        if (run.faults().stream().anyMatch(Recoveries::isUnclear)) {
            page.element("p", Recoveries.LEGEND);
        }
    }

    /** Links with one setting share a row, since a large cluster has thousands. */
    private void links() {
        Map<Double, List<Summary.LinkResult>> bySetting = run.links().stream()
                .collect(Collectors.groupingBy(Summary.LinkResult::configuredMs, TreeMap::new, Collectors.toList()));
        if (!bySetting.isEmpty()) {
            page.element("h2", "Round trips");
        }
        page.table(
                List.of("Configured", "Links", "Probes", "Median on the fastest link", "On the slowest"),
                bySetting.entrySet().stream().map(setting -> {
                    List<Summary.LinkResult> links = setting.getValue();
                    DoubleSummaryStatistics medians = links.stream()
                            .mapToDouble(Summary.LinkResult::measuredMs)
                            .summaryStatistics();
                    return List.of(
                            time(setting.getKey()),
                            number(links.size()),
                            number(links.stream()
                                    .mapToInt(Summary.LinkResult::probes)
                                    .sum()),
                            time(medians.getMin()),
                            time(medians.getMax()));
                }));
    }

    private void injections() {
        List<List<String>> rows = InjectionRows.of(run);
        if (!rows.isEmpty()) {
            page.element("h2", "Memory injections");
            page.table(InjectionRows.HEADINGS, rows.stream());
        }
    }

    private void lies() {
        if (!run.lies().isEmpty()) {
            page.element("h2", "Lies");
        }
        page.table(
                List.of("Replica", "Deed", "Count"),
                run.lies().stream()
                        .map(lies ->
                                List.of(String.valueOf(lies.replica()), lies.deed(), number((double) lies.count()))));
    }

    private void costs() {
        List<RunDetails.Cost> costs = details.costs();
        if (costs.isEmpty()) {
            return;
        }
        page.element("h2", "Latency around each fault");
        page.table(
                List.of("Name", "Applied", "Before", "During", "After"),
                costs.stream()
                        .map(cost -> List.of(
                                cost.fault().name(),
                                time(cost.fault().appliedAtMs()),
                                percentiles(cost.before()),
                                percentiles(cost.during()),
                                percentiles(cost.after()))));
        page.element(
                "p",
                "p50 / p99 of the requests due in the " + RunDetails.MARGIN_SECONDS
                        + " s before it, while it was on, and in the "
                        + RunDetails.MARGIN_SECONDS
                        + " s after it, to within 0.1%. Other faults in those times count too."
                        + (costs.size() == RunDetails.MOST_COSTS ? " These are the first " + costs.size() + "." : ""));
    }

    private static String percentiles(Distribution latencies) {
        return latencies.offered() == 0
                ? NONE
                : Stream.of(latencies.percentileMs(50), latencies.percentileMs(99))
                        .map(millis -> millis == null ? "unconfirmed" : time(millis))
                        .collect(Collectors.joining(" / "));
    }

    static Map<String, String> setting(Summary run) {
        var facts = new LinkedHashMap<String, String>();
        facts.put("backend", run.backend());
        facts.put("startedAt", run.startedAt());
        facts.put("seed", String.valueOf(run.seed()));
        facts.put("networkEngine", run.networkEngine());
        facts.putAll(run.environment());
        if (!run.hosts().isEmpty()) {
            facts.put(
                    "nodes",
                    run.hosts().stream()
                            .map(hosts -> "replica " + hosts.replica() + " on " + String.join(", then ", hosts.nodes()))
                            .collect(Collectors.joining("; ")));
        }
        return facts;
    }

    /** The caller closes the section. */
    static void openVerdict(Page page, int exitStatus) {
        page.markup("<section class='verdict status-" + exitStatus + "'>");
        page.element("h2", exitStatus == 0 ? "Passed" : exitStatus == 1 ? "Failed" : "No verdict");
    }

    static void list(Page page, String style, List<String> items) {
        if (!items.isEmpty()) {
            page.markup("<ul class='" + style + "'>");
            items.forEach(item -> page.element("li", item));
            page.markup("</ul>\n");
        }
    }
}

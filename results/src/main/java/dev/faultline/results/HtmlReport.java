package dev.faultline.results;

import dev.faultline.model.status.Summary;
import dev.faultline.model.status.Summary.Second;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's {@code report.html}: one page that needs no other file and runs no script. */
final class HtmlReport {
    private static final String NONE = "–";

    private final Summary run;
    private final List<History.LeaderChange> leaderChanges;
    private final StringBuilder page = new StringBuilder();

    private HtmlReport(Summary run, List<History.LeaderChange> leaderChanges) {
        this.run = run;
        this.leaderChanges = leaderChanges;
    }

    static String of(Summary run, List<History.LeaderChange> leaderChanges) throws IOException {
        return new HtmlReport(run, leaderChanges).write();
    }

    private String write() throws IOException {
        page.append("""
                <!DOCTYPE html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                """);
        element("title", run.experiment() + " · Faultline");
        page.append("<style>\n").append(Bundled.text("report.css")).append("</style>\n");
        element("h1", run.experiment());
        element(
                "p",
                run.algorithm() + " with " + run.application() + " on " + run.replicas() + " replicas (f = "
                        + run.tolerate() + "), measured for " + time(run.durationMs()) + " on the " + run.backend()
                        + " backend.");
        verdict();
        figures();
        if (!run.timeline().isEmpty()) {
            throughputChart();
            latencyChart();
        }
        faults();
        setting();
        return page.append("</html>\n").toString();
    }

    private void verdict() {
        String word = run.passed() ? "Passed" : run.exitStatus() == 1 ? "Failed" : "No verdict";
        page.append("<section class='verdict status-").append(run.exitStatus()).append("'>");
        element("h2", word);
        element(
                "p",
                "Safety " + (run.safety() == Summary.Safety.HELD ? "held." : run.safety() + ". " + run.safetyDetail()));
        if (run.ending() != Summary.Ending.COMPLETED) {
            element(
                    "p",
                    "Ending: " + run.ending() + (run.endingDetail().isEmpty() ? "" : " (" + run.endingDetail() + ")")
                            + ".");
        }
        table(
                List.of("Objective", "Limit", "Value", ""),
                run.objectives().stream()
                        .map(objective -> List.of(
                                objective.name(),
                                objective.limit(),
                                Objects.requireNonNullElse(objective.value(), NONE),
                                objective.met() ? "met" : "missed")));
        page.append("</section>\n");
        if (!run.warnings().isEmpty()) {
            page.append("<ul class='warnings'>");
            run.warnings().forEach(warning -> element("li", warning));
            page.append("</ul>\n");
        }
    }

    private void figures() {
        Summary.Latency latency = run.latencyMs();
        page.append("<dl>");
        figure(throughputName(), run.throughput() == null ? NONE : number(run.throughput()) + "/s");
        figure("Confirmed", number((double) run.requests().confirmed()));
        figure("Unconfirmed", number((double) run.requests().unconfirmed()));
        figure("Longest stall", time(run.longestStallMs()));
        figure("Leader changes", Objects.toString(run.leaderChanges(), NONE));
        figure("Mean latency", time(latency.mean()));
        figure("p50", time(latency.p50()));
        figure("p99", time(latency.p99()));
        figure("p99.9", time(latency.p999()));
        figure("Max", time(latency.max()));
        page.append("</dl>\n");
    }

    private String throughputName() {
        return run.environment().containsKey(RunInfo.COST_MODEL) ? "Modelled throughput" : "Throughput";
    }

    private void figure(String name, String value) {
        page.append("<div>");
        element("dt", name);
        element("dd", value);
        page.append("</div>");
    }

    private void throughputChart() {
        List<Second> timeline = run.timeline();
        long most = timeline.stream()
                .mapToLong(second -> Math.max(second.offered(), second.confirmed()))
                .max()
                .orElse(0);
        Chart chart = marked(Chart.linear(timeline.size(), (double) most));
        chart.line("second", index -> (double) timeline.get(index).offered());
        chart.line("first", index -> (double) timeline.get(index).confirmed());
        element("h2", throughputName());
        page.append(
                        "<p>Requests <b class='first'>confirmed</b> and <b class='second'>offered</b> in each second. Faults are shaded red, and the drain grey.</p>")
                .append(chart.svg("Throughput over time"));
    }

    private void latencyChart() {
        List<Second> timeline = run.timeline();
        DoubleSummaryStatistics range = timeline.stream()
                .flatMap(second -> Stream.of(second.p50Ms(), second.p99Ms()))
                .filter(millis -> millis != null && millis > 0)
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
        if (range.getCount() == 0) {
            return;
        }
        Chart chart = marked(Chart.logarithmic(timeline.size(), range.getMin(), range.getMax()));
        chart.line("second", index -> timeline.get(index).p99Ms());
        chart.line("first", index -> timeline.get(index).p50Ms());
        element("h2", "Latency");
        page.append(
                        "<p><b class='first'>p50</b> and <b class='second'>p99</b> in milliseconds, by the second in which requests were due.")
                .append(" A gap means that none was due, or too many were never confirmed.</p>")
                .append(chart.svg("Latency over time"));
    }

    private Chart marked(Chart chart) {
        chart.drain(run.durationMs() / 1000);
        for (Summary.FaultResult fault : run.faults()) {
            double liftedAtMs = Objects.requireNonNullElse(fault.liftedAtMs(), Double.POSITIVE_INFINITY);
            if (fault.appliedAtMs() != null && liftedAtMs > 0) {
                chart.fault(fault.name(), fault.appliedAtMs() / 1000, liftedAtMs / 1000);
            }
        }
        leaderChanges.forEach(change -> chart.leaderChange(change.leader(), (double) change.atNs() / Census.SECOND_NS));
        return chart;
    }

    private void faults() {
        if (!run.faults().isEmpty()) {
            element("h2", "Faults");
        }
        table(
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
                                time(fault.recoveryMs()))));
    }

    private void setting() {
        element("h2", "Setting");
        table(
                List.of(),
                Stream.concat(
                        Stream.of(
                                List.of("startedAt", run.startedAt()),
                                List.of("seed", String.valueOf(run.seed())),
                                List.of("networkEngine", run.networkEngine())),
                        run.environment().entrySet().stream().map(entry -> List.of(entry.getKey(), entry.getValue()))));
    }

    /** Writes nothing if there are no rows. */
    private void table(List<String> heads, Stream<List<String>> cells) {
        List<List<String>> rows = cells.toList();
        if (rows.isEmpty()) {
            return;
        }
        page.append("<table><tr>");
        heads.forEach(head -> element("th", head));
        for (List<String> row : rows) {
            page.append("<tr>");
            row.forEach(cell -> element("td", cell));
        }
        page.append("</table>\n");
    }

    private void element(String tag, String text) {
        page.append('<')
                .append(tag)
                .append('>')
                .append(escape(text))
                .append("</")
                .append(tag)
                .append(">\n");
    }

    /** For text between tags. No attribute holds a user's text. */
    static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    /** Whole from 1,000 up, and to four digits below. */
    static String number(double value) {
        double shown = value >= 1000 ? Math.rint(value) : new BigDecimal(value, new MathContext(4)).doubleValue();
        return new DecimalFormat("#,##0.#########", DecimalFormatSymbols.getInstance(Locale.ROOT)).format(shown);
    }

    private static String time(@Nullable Double millis) {
        return millis == null ? NONE : Limit.roughly(Math.round(millis * 1e6));
    }
}

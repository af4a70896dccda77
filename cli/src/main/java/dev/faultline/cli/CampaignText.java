package dev.faultline.cli;

import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary;
import dev.faultline.results.CampaignSummary.Group;
import dev.faultline.results.Estimate;
import dev.faultline.results.Recoveries;
import dev.faultline.results.RunInfo;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A campaign's summary for people to read. */
final class CampaignText {
    /** Parameters that are wider get a table of their own. */
    private static final int WIDEST_LABEL = 60;

    private static final int MOST_REMARKS = 20;

    private record Column(String heading, Function<Group, Object> cell) {}

    private final CampaignSummary summary;
    private final List<String> lines = new ArrayList<>();

    private CampaignText(CampaignSummary summary) {
        this.summary = summary;
    }

    static String of(CampaignSummary summary) {
        var text = new CampaignText(summary);
        text.lines.add(summary.campaign() + ": " + verdict(summary));
        text.addGroups();
        text.lines.addAll(OutcomeText.of(summary));
        text.addRemarks();
        return String.join("\n", text.lines);
    }

    static String verdict(CampaignSummary summary) {
        String runs =
                Figures.counted(summary.groups().stream().mapToInt(Group::runs).sum(), "run");
        int failed = summary.groups().stream().mapToInt(Group::failed).sum();
        String tally = failed == 0 ? runs : failed + " of " + runs + " did not pass";
        if (summary.violatedSafety()) {
            return "FAILED, safety was violated; " + tally;
        } else if (summary.partial()) {
            return "PARTIAL RESULT, interrupted; " + (failed == 0 ? runs + " finished" : tally);
        }
        return (failed == 0 ? "PASSED, " : "FAILED, ") + tally;
    }

    private void addGroups() {
        List<Column> parameters = summary.groups().stream()
                .flatMap(group -> group.parameters().keySet().stream())
                .distinct()
                .map(path -> new Column(
                        path,
                        group -> group.parameters().containsKey(path)
                                ? CampaignPlan.spell(group.parameters().get(path))
                                : Figures.NONE))
                .toList();
        var columns = new ArrayList<Column>();
        if (summary.groups().stream()
                .anyMatch(group -> CampaignPlan.label(group.parameters()).length() > WIDEST_LABEL)) {
            addTable(parameters);
        } else {
            columns.addAll(parameters);
        }
        boolean modelled =
                summary.runs().stream().anyMatch(run -> run.environment().containsKey(RunInfo.COST_MODEL));
        columns.add(new Column("RUNS", Group::runs));
        columns.add(new Column("FAILED", Group::failed));
        if (summary.groups().stream().anyMatch(group -> group.capacity() != null)) {
            columns.add(new Column(
                    "CAPACITY",
                    group -> Optional.ofNullable(group.capacity())
                            .map(rate -> spell(rate, Figures::number))
                            .orElse(Figures.NONE)));
        }
        columns.add(new Column(
                modelled ? "REQ/S (MODELLED)" : "REQ/S", group -> spell(group.throughput(), Figures::number)));
        columns.add(new Column("P50", group -> spell(group.latencyMs().p50(), Figures::span)));
        columns.add(new Column("P99", group -> spell(group.latencyMs().p99(), Figures::span)));
        columns.add(new Column("LONGEST STALL", group -> spell(group.longestStallMs(), Figures::span)));
        if (summary.runs().stream().anyMatch(run -> !run.faults().isEmpty())) {
            columns.add(new Column(
                    "RECOVERY",
                    group -> group.hasUnclearRecovery()
                            ? Recoveries.UNCLEAR
                            : spell(group.clearRecoveryMs(), Figures::span)));
        }
        addTable(columns);
        lines.add("\n  Means; ± is the 95% confidence interval. A dash: not every run yielded the figure.");
        if (summary.groups().stream().anyMatch(Group::hasUnclearRecovery)) {
            lines.add("  " + Recoveries.LEGEND);
        }
    }

    private void addTable(List<Column> columns) {
        lines.add("");
        var table = new Table(line -> lines.add("  " + line));
        table.columns(Stream.concat(Stream.of("#"), columns.stream().map(Column::heading))
                .toList());
        int number = 0;
        for (Group group : summary.groups()) {
            table.add(Stream.concat(
                            Stream.of(++number),
                            columns.stream().map(column -> column.cell().apply(group)))
                    .toArray());
        }
        table.finish();
    }

    private void addRemarks() {
        Iterator<String> folders = summary.groups().stream()
                .flatMap(group -> group.folders().stream())
                .iterator();
        var failures = new ArrayList<String>();
        var warnings = new ArrayList<String>();
        summary.lost().forEach(lost -> failures.add(lost.run() + ": NO RESULT, " + lost.reason()));
        for (Summary run : summary.runs()) {
            String folder = folders.next();
            if (!run.passed()) {
                failures.add(folder + ": "
                        + SummaryText.verdict(run).lines().limit(2).collect(Collectors.joining(": ")));
            }
            run.warnings().forEach(warning -> warnings.add(folder + ": warning: " + warning));
        }
        List<String> remarks =
                Stream.concat(failures.stream(), warnings.stream()).toList();
        if (!remarks.isEmpty()) {
            lines.add("");
            remarks.stream().limit(MOST_REMARKS).forEach(lines::add);
        }
        if (remarks.size() > MOST_REMARKS) {
            lines.add("and " + Figures.count(remarks.size() - MOST_REMARKS) + " more in campaign.json");
        }
    }

    private static String spell(Estimate estimate, Function<Double, String> unit) {
        Double mean = estimate.mean();
        Double margin = estimate.ci95();
        return mean == null ? Figures.NONE : unit.apply(mean) + (margin == null ? "" : " ±" + unit.apply(margin));
    }
}

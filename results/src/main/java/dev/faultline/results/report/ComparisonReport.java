package dev.faultline.results.report;

import static dev.faultline.results.Page.NONE;

import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary;
import dev.faultline.results.CampaignSummary.Probe;
import dev.faultline.results.Estimate;
import dev.faultline.results.OutcomeRows;
import dev.faultline.results.Page;
import dev.faultline.results.Recoveries;
import dev.faultline.results.report.Matrix.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The report on a campaign, or on runs that are compared like one. */
public final class ComparisonReport {
    private static final int MOST_REMARKS = 30;
    private static final int MOST_VALUES = 12;

    private final CampaignSummary campaign;
    private final Matrix matrix;
    private final boolean modelled;
    private final Page page;

    private ComparisonReport(CampaignSummary campaign) throws IOException {
        this.campaign = campaign;
        matrix = new Matrix(campaign);
        modelled = campaign.runs().stream().anyMatch(RunPlots::isModelled);
        page = new Page(campaign.campaign(), "");
    }

    public static String of(CampaignSummary campaign) throws IOException {
        return new ComparisonReport(campaign).write();
    }

    private String write() {
        verdict();
        if (!matrix.rows().isEmpty()) {
            var plots = new ComparisonPlots(matrix, modelled);
            table();
            outcomes();
            page.element("h2", "Over time");
            plots.timelines(page);
            if (matrix.rows().size() > 1) {
                page.element("h2", "Latency and throughput");
                plots.latencyAgainstThroughput(page);
            }
            plots.againstEachAxis(page);
            setting();
        }
        return page.finish();
    }

    private void verdict() {
        var failures = new ArrayList<String>();
        var warnings = new ArrayList<String>();
        if (campaign.parallelism() > 1
                && campaign.runs().stream().anyMatch(run -> run.backend().equals("local"))) {
            warnings.add(campaign.parallelism() + " runs shared the machine at a time, and slowed each other down.");
        } else if (campaign.parallelism() > 1
                && campaign.runs().stream().anyMatch(run -> run.backend().equals("kubernetes"))) {
            warnings.add(campaign.parallelism()
                    + " runs went on at a time; those that shared a node slowed each other down.");
        }
        for (CampaignSummary.Group group : campaign.groups()) {
            // The table has no row for a group that lost every run.
            String label = CampaignPlan.label(group.parameters());
            group.lost()
                    .forEach(lost ->
                            failures.add((lost.run() + " " + label).strip() + " has no result: " + lost.reason()));
        }
        int runs = campaign.runs().size() + campaign.lost().size();
        for (Row row : matrix.rows()) {
            for (int index = 0; index < row.runs().size(); index++) {
                Summary run = row.runs().get(index);
                String folder = row.group().folders().get(index);
                if (!run.passed()) {
                    failures.add(folder + ": " + whyNotPassed(run));
                }
                run.warnings().forEach(warning -> warnings.add(folder + ": " + warning));
            }
            for (Probe limit : limitsOf(row.group().probes())) {
                limit.warnings()
                        .forEach(warning -> warnings.add(limit.folder() + ", which set the capacity: " + warning));
            }
        }
        RunReport.openVerdict(page, campaign.exitStatus());
        page.element(
                "p",
                "%d of %d runs passed.%s"
                        .formatted(
                                runs - failures.size(),
                                runs,
                                campaign.partial() ? " Not all runs have finished." : ""));
        RunReport.list(page, "failures", shortened(failures));
        page.markup("</section>\n");
        RunReport.list(page, "warnings", shortened(warnings));
    }

    /** Of each search, the lowest run that failed: if the harness was the cause, the capacity is not the algorithm's. */
    private static Collection<Probe> limitsOf(List<Probe> probes) {
        return probes.stream()
                .filter(probe -> !probe.passed())
                .collect(Collectors.toMap(
                        Probe::repetition,
                        probe -> probe,
                        BinaryOperator.minBy(Comparator.comparingDouble(Probe::rate)),
                        TreeMap::new))
                .values();
    }

    private static String whyNotPassed(Summary run) {
        if (run.safety() == Summary.Safety.VIOLATED || (run.safety() == Summary.Safety.UNKNOWN && !run.partial())) {
            return "Safety " + run.safety() + ". " + run.safetyDetail();
        }
        if (run.partial()) {
            return "It did not complete (" + run.ending() + "). "
                    + run.endingDetail().lines().findFirst().orElse("");
        }
        List<String> missed = run.objectives().stream()
                .filter(objective -> !objective.met())
                .map(Summary.ObjectiveResult::name)
                .toList();
        return "It missed " + String.join(", ", missed) + ".";
    }

    private static List<String> shortened(List<String> remarks) {
        return remarks.size() <= MOST_REMARKS
                ? remarks
                : Stream.concat(
                                remarks.stream().limit(MOST_REMARKS),
                                Stream.of("The runs' own reports have " + (remarks.size() - MOST_REMARKS) + " more."))
                        .toList();
    }

    private void table() {
        List<Metric> metrics = Stream.of(Metric.values())
                .filter(Metric::isTabulated)
                .filter(metric -> matrix.rows().stream()
                        .anyMatch(row -> !cell(metric, row).equals(NONE)))
                .toList();
        var heads = new ArrayList<>(matrix.paths());
        heads.addAll(List.of("Runs", "Failed"));
        metrics.forEach(metric -> heads.add(metric.title(modelled)));
        var rows = new ArrayList<List<String>>();
        for (List<Row> rivals : Matrix.split(matrix.rows(), matrix.besides(matrix.rivalry()))) {
            List<Ranking> rankings =
                    metrics.stream().map(metric -> new Ranking(metric, rivals)).toList();
            for (Row row : rivals) {
                var cells = new ArrayList<>(
                        matrix.paths().stream().map(row::spelled).toList());
                cells.add(String.valueOf(row.group().runs()));
                cells.add(String.valueOf(row.group().failed()));
                for (int column = 0; column < metrics.size(); column++) {
                    cells.add(cell(metrics.get(column), row)
                            + rankings.get(column).mark(row));
                }
                rows.add(cells);
            }
        }
        page.element("h2", "Figures");
        page.markup("<div class='wide'>");
        page.table(heads, rows.stream());
        page.markup("</div>");
        List<String> setting = matrix.besides(matrix.rivalry());
        String rivals = String.join(
                " and ",
                matrix.paths().stream().filter(path -> !setting.contains(path)).toList());
        page.element(
                "p",
                "Means; ± is the 95% confidence interval. A dash: not every run yielded the figure."
                        + (rivals.isEmpty()
                                ? ""
                                : " Among rows that differ only in " + rivals + ", ★ marks the best mean, ≈ one whose"
                                        + " difference from it is within the noise (Welch's test, 95%), and ? one that"
                                        + " has too few runs to tell. Where all are within the noise, none has a ★."));
        if (campaign.groups().stream().anyMatch(CampaignSummary.Group::hasUnclearRecovery)) {
            page.element("p", Recoveries.LEGEND + " Beside one, no recovery has a mark.");
        }
        if (metrics.contains(Metric.CAPACITY)) {
            page.element(
                    "p",
                    "A capacity is found to within 5%. The other figures are those at each row's own capacity, so their loads differ.");
        }
    }

    private static String cell(Metric metric, Row row) {
        Estimate estimate = metric.of(row.group());
        Double mean = estimate.mean();
        Double margin = estimate.ci95();
        if (mean == null) {
            return metric.isUnclear(row.group()) ? Recoveries.UNCLEAR : NONE;
        }
        return metric.spell(mean) + (margin == null ? "" : " ±" + metric.spell(margin));
    }

    private void outcomes() {
        List<List<String>> rows = OutcomeRows.of(
                campaign,
                "",
                group -> CampaignPlan.label(campaign.groups().get(group).parameters()));
        if (!rows.isEmpty()) {
            page.element("h2", "Outcomes of memory faults");
            page.table(rows.getFirst(), rows.stream().skip(1));
            page.element("p", OutcomeRows.LEGEND);
        }
    }

    private void setting() {
        Map<String, Set<String>> facts = new LinkedHashMap<>();
        for (Summary run : campaign.runs()) {
            RunReport.setting(run)
                    .forEach((name, value) -> facts.computeIfAbsent(name, _ -> new LinkedHashSet<>())
                            .add(value));
        }
        facts.put(
                "startedAt",
                Set.of(Objects.requireNonNull(facts.get("startedAt")).stream()
                        .sorted()
                        .findFirst()
                        .orElseThrow()));
        page.element("h2", "Setting");
        page.table(
                List.of(),
                facts.entrySet().stream()
                        .map(fact -> List.of(
                                fact.getKey(),
                                String.join(
                                                ", ",
                                                fact.getValue().stream()
                                                        .limit(MOST_VALUES)
                                                        .toList())
                                        + (fact.getValue().size() > MOST_VALUES ? ", …" : ""))));
    }
}

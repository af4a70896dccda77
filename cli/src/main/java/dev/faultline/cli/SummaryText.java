package dev.faultline.cli;

import dev.faultline.model.status.Summary;
import dev.faultline.results.InjectionRows;
import dev.faultline.results.Recoveries;
import dev.faultline.results.RunInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** A run's summary for people to read. */
final class SummaryText {
    private static final int MOST_FAULT_ROWS = 20;

    private final Summary summary;
    private final List<String> lines = new ArrayList<>();

    private SummaryText(Summary summary) {
        this.summary = summary;
    }

    static String of(Summary summary) {
        var text = new SummaryText(summary);
        text.lines.add(summary.experiment() + ": " + verdict(summary));
        text.addFigures();
        text.addFaults();
        text.addInjections();
        text.addLies();
        text.addObjectives();
        if (!summary.warnings().isEmpty()) {
            text.lines.add("");
            summary.warnings().forEach(warning -> text.lines.add("warning: " + warning));
        }
        return String.join("\n", text.lines);
    }

    static String verdict(Summary summary) {
        if (summary.safety() == Summary.Safety.VIOLATED) {
            return "FAILED, safety was violated";
        } else if (summary.partial()) {
            return "PARTIAL RESULT, "
                    + switch (summary.ending()) {
                        case COMPLETED -> "stopped before anything was measured";
                        case INTERRUPTED -> "interrupted";
                        case FAILED, ABANDONED ->
                            summary.ending() + "\n" + summary.endingDetail().strip();
                    };
        } else if (summary.safety() == Summary.Safety.UNKNOWN) {
            return "NO VERDICT, safety is unknown";
        } else if (summary.passed()) {
            return "PASSED";
        }
        String missed = summary.objectives().stream()
                .filter(objective -> !objective.met())
                .map(Summary.ObjectiveResult::name)
                .collect(Collectors.joining(", "));
        return missed.isEmpty() ? "FAILED" : "FAILED, missed " + missed;
    }

    private void addFigures() {
        Summary.RequestCounts requests = summary.requests();
        Summary.Latency latency = summary.latencyMs();
        Table table = table(
                "run",
                "%s on %s (f = %d), %s, measured for %s"
                        .formatted(
                                summary.algorithm(),
                                Figures.counted(summary.replicas(), "replica"),
                                summary.tolerate(),
                                summary.application(),
                                Figures.moment(summary.durationMs())));
        table.add("backend", summary.backend() + ", " + summary.networkEngine() + " network, seed " + summary.seed());
        table.add(
                "safety",
                summary.safety()
                        + (summary.safetyDetail() == null ? "" : ": " + summary.safetyDetail())
                        + (summary.assumptionsExceeded()
                                ? " (the faults went beyond what the algorithm tolerates)"
                                : ""));
        if (summary.completionMs() != null) {
            table.add("goal", "first held at " + Figures.span(summary.completionMs()));
        }
        table.add(
                "requests",
                "%s offered, %s confirmed, %s unconfirmed"
                        .formatted(
                                Figures.count(requests.offered()),
                                Figures.count(requests.confirmed()),
                                Figures.count(requests.unconfirmed())));
        boolean modelled = summary.throughput() != null && summary.environment().containsKey(RunInfo.COST_MODEL);
        table.add("throughput", Figures.rate(summary.throughput()) + (modelled ? " (modelled)" : ""));
        table.add(
                "latency",
                "p50 %s  p99 %s  p99.9 %s  max %s  mean %s"
                        .formatted(
                                Figures.span(latency.p50()),
                                Figures.span(latency.p99()),
                                Figures.span(latency.p999()),
                                Figures.span(latency.max()),
                                Figures.span(latency.mean())));
        if (requests.unconfirmed() > 0) {
            table.add("", "(a dash depends on an unconfirmed request)");
        }
        table.add("longest stall", Figures.span(summary.longestStallMs()));
        table.add(
                "leader changes",
                summary.leaderChanges() == null ? Figures.NONE : Figures.count(summary.leaderChanges()));
        table.finish();
    }

    private void addFaults() {
        List<Summary.FaultResult> faults = summary.faults();
        if (faults.isEmpty()) {
            return;
        }
        Table table = table("FAULT", "KIND", "REPLICAS", "APPLIED", "LIFTED", "STALL", "RECOVERY");
        faults.stream()
                .limit(MOST_FAULT_ROWS)
                .forEach(fault -> table.add(
                        fault.name(),
                        fault.kind(),
                        Figures.ids(fault.replicas()),
                        Figures.moment(fault.appliedAtMs()),
                        Figures.moment(fault.liftedAtMs()),
                        Figures.span(fault.stallMs()),
                        Recoveries.spell(fault, Figures::span)));
        table.finish();
        noteMore(faults.size());
    }

    private void addInjections() {
        List<List<String>> rows = InjectionRows.of(summary);
        if (rows.isEmpty()) {
            return;
        }
        Table table = table(InjectionRows.HEADINGS.stream()
                .map(heading -> heading.toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
        rows.stream().limit(MOST_FAULT_ROWS).forEach(row -> table.add(row.toArray()));
        table.finish();
        noteMore(rows.size());
    }

    private void noteMore(int rows) {
        if (rows > MOST_FAULT_ROWS) {
            lines.add("  and " + Figures.count(rows - MOST_FAULT_ROWS) + " more in summary.json");
        }
    }

    private void addLies() {
        if (!summary.lies().isEmpty()) {
            Table table = table("LIAR", "DEED", "COUNT");
            summary.lies()
                    .forEach(lies ->
                            table.add(String.valueOf(lies.replica()), lies.deed(), Figures.count(lies.count())));
            table.finish();
        }
    }

    private void addObjectives() {
        if (summary.objectives().isEmpty()) {
            return;
        }
        Table table = table("OBJECTIVE", "LIMIT", "VALUE", "RESULT");
        for (Summary.ObjectiveResult objective : summary.objectives()) {
            String value = Objects.requireNonNullElse(objective.value(), Figures.NONE);
            table.add(objective.name(), objective.limit(), value, objective.met() ? "met" : "MISSED");
        }
        table.finish();
    }

    private Table table(String... firstRow) {
        lines.add("");
        var table = new Table(line -> lines.add("  " + line));
        table.columns(List.of(firstRow));
        return table;
    }
}

package dev.faultline.results.report;

import dev.faultline.model.plan.CapacitySearch;
import dev.faultline.model.status.Summary;
import dev.faultline.results.Estimate;
import dev.faultline.results.report.Matrix.Row;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Marks one figure of some rows as the best, as within its noise, or as too thinly measured to tell. */
final class Ranking {
    private final Metric metric;
    private final boolean comparable;
    private final List<Row> ranked;
    private final boolean onlyNoise;

    /** An unclear recovery may be the best of all, so then none is ranked. Nor is a row that violated safety. */
    Ranking(Metric metric, List<Row> rivals) {
        this.metric = metric;
        comparable = rivals.size() > 1 && rivals.stream().noneMatch(row -> metric.isUnclear(row.group()));
        ranked = rivals.stream()
                .filter(this::isRanked)
                .sorted(Comparator.comparingDouble(row -> metric.isRate() ? -mean(row) : mean(row)))
                .toList();
        onlyNoise = ranked.size() > 1
                && ranked.stream()
                        .skip(1)
                        .allMatch(other -> differsFromBest(other).equals(Optional.of(false)));
    }

    /** With the space before it, if there is a mark. */
    String mark(Row row) {
        if (!isRanked(row)) {
            return "";
        }
        if (mean(row) != mean(ranked.getFirst())) {
            return differsFromBest(row).map(differs -> differs ? "" : "\u00a0≈").orElse("\u00a0?");
        }

        return onlyNoise ? "\u00a0≈" : "\u00a0★";
    }

    private boolean isRanked(Row row) {
        return comparable
                && metric.of(row.group()).mean() != null
                && row.runs().stream().noneMatch(run -> run.safety() == Summary.Safety.VIOLATED);
    }

    private Optional<Boolean> differsFromBest(Row row) {
        Row best = ranked.getFirst();
        // Repeated searches end on the same few rates, so their spread understates what they cannot tell apart.
        if (metric == Metric.CAPACITY && mean(best) <= CapacitySearch.PRECISION * mean(row)) {
            return Optional.of(false);
        }
        Estimate estimate = metric.of(row.group());
        return estimate.differs(
                row.group().runs(), metric.of(best.group()), best.group().runs());
    }

    private double mean(Row row) {
        return Objects.requireNonNull(metric.of(row.group()).mean());
    }
}

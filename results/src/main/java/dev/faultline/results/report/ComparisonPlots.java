package dev.faultline.results.report;

import dev.faultline.model.BadInput;
import dev.faultline.model.Quantities;
import dev.faultline.model.status.Summary;
import dev.faultline.model.status.Summary.Second;
import dev.faultline.results.Estimate;
import dev.faultline.results.Page;
import dev.faultline.results.report.Matrix.Row;
import dev.faultline.results.report.Plot.Style;
import dev.faultline.results.report.Series.Point;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The figures that compare groups of runs. */
record ComparisonPlots(Matrix matrix, boolean modelled) {
    private static final int MOST_TIMELINES = 12;
    private static final int MOST_AXES = 8;
    private static final String ERROR_BARS = "Means, with 95% confidence intervals where runs were repeated.";

    /** How a parameter's values are read as numbers. */
    private record Reading(String unit, ToDoubleFunction<String> parse) {}

    private static final List<Reading> READINGS = List.of(
            new Reading(" (ms)", text -> (double) Quantities.parseDuration(text).toNanos() / 1e6),
            new Reading(" (%)", text -> 100 * Quantities.parseShare(text)),
            new Reading(" (Mbit/s)", text -> (double) Quantities.parseBandwidth(text) / 1e6));

    void timelines(Page page) {
        List<String> setting = matrix.besides(matrix.rivalry());
        Collection<List<Row>> settings = Matrix.split(matrix.rows(), setting);
        for (List<Row> rivals : settings.stream().limit(MOST_TIMELINES).toList()) {
            String with = setting.isEmpty() ? "" : " with " + rivals.getFirst().label(setting);
            String how = (rivals.stream().anyMatch(row -> row.runs().size() > 1)
                            ? "Each second shows the median of the repetitions. "
                            : "")
                    + (rivals.getFirst().runs().getFirst().faults().isEmpty()
                            ? ""
                            : "The faults of the first run are shaded red.");
            overlay("p50" + with, Axis.spreading("Latency (ms)"), rivals, Second::p50Ms)
                    .writeTo(page, how);
            overlay(RunPlots.throughputName(modelled) + with, Axis.fromZero("Requests a second"), rivals, second ->
                            (double) second.confirmed())
                    .writeTo(page, how);
        }
        if (settings.size() > MOST_TIMELINES) {
            page.element(
                    "p",
                    "These are " + MOST_TIMELINES + " of " + settings.size()
                            + " settings. Each run's own report has its timeline.");
        }
    }

    /** Only the load's whole seconds are drawn, since the drains differ. */
    private Plot overlay(String title, Axis.Scale up, List<Row> rivals, Function<Second, @Nullable Double> value) {
        int longest = rivals.stream().mapToInt(ComparisonPlots::seconds).max().orElse(0);
        Plot plot = new Plot(title, Style.STEPS, Axis.seconds(longest), up)
                .marked(RunPlots.marks(rivals.getFirst().runs().getFirst()).stream()
                        .filter(mark -> mark.kind() == Plot.Mark.Kind.FAULT)
                        .toList());
        for (Row row : rivals) {
            plot.with(Series.bySecond(row.label(matrix.rivalry()), seconds(row), second -> median(row, second, value)));
        }
        return plot;
    }

    private static int seconds(Row row) {
        return row.runs().stream()
                .mapToInt(run -> Math.min(run.timeline().size(), (int) (run.durationMs() / 1000)))
                .min()
                .orElse(0);
    }

    /** A second without a value ranks last, as an unconfirmed request does. */
    private static @Nullable Double median(Row row, int second, Function<Second, @Nullable Double> value) {
        double[] sorted = row.runs().stream()
                .map(Summary::timeline)
                .mapToDouble(timeline ->
                        Objects.requireNonNullElse(value.apply(timeline.get(second)), Double.POSITIVE_INFINITY))
                .sorted()
                .toArray();
        double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
        return Double.isFinite(median) ? median : null;
    }

    /** A line follows the load if that varies. */
    void latencyAgainstThroughput(Page page) {
        List<String> load = matrix.paths().stream()
                .filter(path -> path.matches("workload(\\.rate|\\.concurrency)?"))
                .toList();
        List<String> lines = matrix.besides(load);
        for (Metric latency : List.of(Metric.P50, Metric.P99)) {
            var plot = new Plot(
                    latency.title(modelled) + " against throughput",
                    Style.JOINED_POINTS,
                    Metric.THROUGHPUT.scale(modelled),
                    latency.scale(modelled));
            for (List<Row> line : Matrix.split(matrix.rows(), lines)) {
                var points = new ArrayList<Point>();
                for (Row row : inOrderOf(load, line)) {
                    Estimate x = Metric.THROUGHPUT.of(row.group());
                    Estimate y = latency.of(row.group());
                    Optional.ofNullable(x.mean())
                            .ifPresent(mean -> points.add(new Point(mean, y.mean(), x.ci95(), y.ci95())));
                }
                plot.with(new Series(line.getFirst().label(lines), points));
            }
            plot.writeTo(page, ERROR_BARS + " A group whose latency depends on unconfirmed requests has no point.");
        }
    }

    private List<Row> inOrderOf(List<String> load, List<Row> line) {
        Optional<Reading> reading = load.stream().findFirst().flatMap(this::reading);
        return reading.isEmpty()
                ? line
                : line.stream()
                        .sorted(Comparator.comparingDouble(
                                row -> reading.get().parse().applyAsDouble(row.spelled(load.getFirst()))))
                        .toList();
    }

    /** The algorithm is an axis only if nothing else is, since it has the lines. */
    void againstEachAxis(Page page) {
        List<String> axes = matrix.paths().stream()
                .filter(path -> matrix.paths().size() == 1 || !Matrix.isAlgorithm(path))
                .limit(MOST_AXES)
                .toList();
        for (String axis : axes) {
            page.element("h2", "By " + axis);
            for (Metric metric : Metric.values()) {
                if (matrix.rows().stream()
                        .anyMatch(row -> metric.of(row.group()).mean() != null)) {
                    page.markup(metric == Metric.P99 ? "<details open>" : "<details>");
                    page.element("summary", metric.title(modelled));
                    against(axis, metric).writeTo(page, ERROR_BARS);
                    page.markup("</details>\n");
                }
            }
        }
    }

    private Plot against(String axis, Metric metric) {
        String title = metric.title(modelled) + " by " + axis;
        Optional<Reading> reading = reading(axis);
        List<List<Row>> categories = List.copyOf(Matrix.split(matrix.rows(), List.of(axis)));
        Plot plot = reading.isPresent()
                ? new Plot(
                        title,
                        Style.JOINED_POINTS,
                        Axis.spreading(axis + reading.get().unit()),
                        metric.scale(modelled))
                : Plot.overCategories(
                        title,
                        axis,
                        categories.stream()
                                .map(same -> same.getFirst().spelled(axis))
                                .toList(),
                        metric.scale(modelled));
        var places = new IdentityHashMap<Row, Double>();
        for (int index = 0; index < categories.size(); index++) {
            for (Row row : categories.get(index)) {
                places.put(row, reading.isPresent() ? reading.get().parse().applyAsDouble(row.spelled(axis)) : index);
            }
        }
        List<String> lines = linesAcross(axis);
        for (List<Row> line : Matrix.split(matrix.rows(), lines)) {
            List<Point> points = line.stream()
                    .map(row -> {
                        Estimate estimate = metric.of(row.group());
                        return new Point(
                                Objects.requireNonNull(places.get(row)), estimate.mean(), null, estimate.ci95());
                    })
                    .sorted(Comparator.comparingDouble(Point::x))
                    .toList();
            plot.with(new Series(line.getFirst().label(lines), points));
        }
        return plot;
    }

    /** One line never joins two algorithms, even where the axis decides the algorithm. */
    private List<String> linesAcross(String axis) {
        List<String> others = matrix.besides(List.of(axis));
        return matrix.paths().stream()
                .filter(path -> others.contains(path) || (Matrix.isAlgorithm(path) && !path.equals(axis)))
                .toList();
    }

    /** Empty unless all of the parameter's values are numbers, or quantities of one kind. */
    private Optional<Reading> reading(String path) {
        if (matrix.rows().stream().allMatch(row -> row.value(path).orElse("") instanceof Number)) {
            return Optional.of(new Reading("", Double::parseDouble));
        }
        return READINGS.stream().filter(reading -> readsAll(reading, path)).findFirst();
    }

    private boolean readsAll(Reading reading, String path) {
        try {
            return matrix.rows().stream().allMatch(row -> reading.parse().applyAsDouble(row.spelled(path)) >= 0);
        } catch (BadInput _) {
            return false;
        }
    }
}

package dev.faultline.cli;

import dev.faultline.model.Quantities;
import dev.faultline.model.plan.CampaignCourse;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.Workload;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Figures for people to read. A figure that the run did not yield is a dash, never a zero. */
final class Figures {
    static final String NONE = "-";

    private static final MathContext FOUR_DIGITS = new MathContext(4);

    private Figures() {}

    /** A length of time, to four digits. */
    static String span(@Nullable Double millis) {
        if (millis == null) {
            return NONE;
        }
        long nanos =
                BigDecimal.valueOf(millis).round(FOUR_DIGITS).movePointRight(6).longValue();
        return Quantities.formatDuration(Duration.ofNanos(nanos));
    }

    /** A time in the run, to the millisecond. */
    static String moment(@Nullable Double millis) {
        return millis == null ? NONE : Quantities.formatDuration(Duration.ofMillis(Math.round(millis)));
    }

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String counted(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    static String rate(@Nullable Double perSecond) {
        return perSecond == null ? NONE : number(perSecond) + " req/s";
    }

    /** To four digits, or whole. */
    static String number(double value) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(FOUR_DIGITS);
        return value >= 1_000 ? count(Math.round(value)) : Quantities.formatNumber(rounded.doubleValue());
    }

    static String ids(List<Integer> replicas) {
        return replicas.isEmpty()
                ? NONE
                : replicas.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    static String outline(CampaignCourse course) {
        return "%s, %s each, %d at a time"
                .formatted(
                        counted(course.groups().size(), "combination"),
                        counted(course.repetitions(), "run"),
                        course.parallelism());
    }

    /** An experiment in one line. */
    static String outline(ExperimentPlan plan) {
        String load = switch (plan.workload().pacing()) {
            case Workload.ClosedLoop closed -> counted(closed.concurrency(), "request") + " in flight";
            case Workload.OpenLoop open ->
                rate(open.rate())
                        + (open.stages().isEmpty()
                                ? ""
                                : " and " + counted(open.stages().size(), "stage"));
        };
        return "%s on %s (f = %d), %s, %s, %s"
                .formatted(
                        plan.algorithm().name(),
                        counted(plan.replicas(), "replica"),
                        plan.tolerate(),
                        plan.application().name(),
                        load,
                        plan.duration()
                                .map(time -> "for " + Quantities.formatDuration(time))
                                .orElse("until stopped"));
    }
}

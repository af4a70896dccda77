package dev.faultline.results;

import dev.faultline.model.Quantities;
import dev.faultline.model.plan.Objective;
import dev.faultline.model.status.Summary.ObjectiveResult;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An objective in one form for all figures. Times are nanoseconds. */
record Limit(Figure figure, BigDecimal bound) {
    private static final MathContext SHOWN_DIGITS = new MathContext(4);

    enum Figure {
        P50("p50"),
        P99("p99"),
        LONGEST_STALL("longestStall"),
        RECOVERY("recovery"),
        LEADER_CHANGES("leaderChanges"),
        THROUGHPUT("throughput");

        private final String field;

        Figure(String field) {
            this.field = field;
        }
    }

    static Limit of(Objective objective) {
        return switch (objective) {
            case Objective.P50(Duration limit) -> of(Figure.P50, limit);
            case Objective.P99(Duration limit) -> of(Figure.P99, limit);
            case Objective.LongestStall(Duration limit) -> of(Figure.LONGEST_STALL, limit);
            case Objective.Recovery(Duration limit) -> of(Figure.RECOVERY, limit);
            case Objective.LeaderChanges(int limit) -> new Limit(Figure.LEADER_CHANGES, BigDecimal.valueOf(limit));
            case Objective.Throughput(double floor) -> new Limit(Figure.THROUGHPUT, BigDecimal.valueOf(floor));
        };
    }

    private static Limit of(Figure figure, Duration limit) {
        return new Limit(figure, BigDecimal.valueOf(limit.toNanos()));
    }

    /** Judges the exact value, and shows it rounded unless that would contradict the judgement. */
    ObjectiveResult judge(@Nullable Number value) {
        if (value == null) {
            return new ObjectiveResult(figure.field, spell(bound), null, false);
        }
        var exact = new BigDecimal(value.toString());
        BigDecimal rounded = figure == Figure.LEADER_CHANGES ? exact : exact.round(SHOWN_DIGITS);
        boolean met = allows(exact);
        return new ObjectiveResult(figure.field, spell(bound), spell(allows(rounded) == met ? rounded : exact), met);
    }

    boolean allows(BigDecimal value) {
        return figure == Figure.THROUGHPUT ? value.compareTo(bound) >= 0 : value.compareTo(bound) <= 0;
    }

    private String spell(BigDecimal value) {
        return switch (figure) {
            case LEADER_CHANGES, THROUGHPUT -> Quantities.formatNumber(value.doubleValue());
            case P50, P99, LONGEST_STALL, RECOVERY ->
                Quantities.formatDuration(Duration.ofNanos(value.longValueExact()));
        };
    }

    /** A time for people to read, to four digits. */
    static String roughly(long nanos) {
        return Quantities.formatDuration(Duration.ofNanos(new BigDecimal(nanos, SHOWN_DIGITS).longValueExact()));
    }
}

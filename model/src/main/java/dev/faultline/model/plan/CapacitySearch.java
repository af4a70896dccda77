package dev.faultline.model.plan;

import dev.faultline.model.planning.Limits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.OptionalDouble;

/**
 * The search for the highest rate that passes: it doubles or halves until one rate has passed and one has failed, and
 * then bisects.
 *
 * @param passed the highest rate that has passed, or zero
 * @param failed the lowest rate that has failed, or infinity
 */
public record CapacitySearch(double start, double passed, double failed) {
    /** It ends when the two rates are this close. */
    public static final double PRECISION = 1.05;

    /** Below this, a run of usual length has too few requests to tell. */
    private static final double LOWEST_RATE = 1;

    public static CapacitySearch from(double rate) {
        return new CapacitySearch(rate, 0, Double.POSITIVE_INFINITY);
    }

    /** Empty once the search has ended. */
    public OptionalDouble next() {
        if (passed == 0 && Double.isInfinite(failed)) {
            return OptionalDouble.of(start);
        }
        if (Double.isInfinite(failed)) {
            return passed < Limits.HIGHEST_RATE
                    ? rounded(Math.min(2 * passed, Limits.HIGHEST_RATE))
                    : OptionalDouble.empty();
        }
        if (passed == 0) {
            return failed > LOWEST_RATE ? rounded(Math.max(failed / 2, LOWEST_RATE)) : OptionalDouble.empty();
        }
        return failed > PRECISION * passed ? rounded(Math.sqrt(passed * failed)) : OptionalDouble.empty();
    }

    public CapacitySearch after(double rate, boolean passes) {
        return passes ? new CapacitySearch(start, rate, failed) : new CapacitySearch(start, passed, rate);
    }

    private static OptionalDouble rounded(double rate) {
        return OptionalDouble.of(new BigDecimal(rate, new MathContext(3)).doubleValue());
    }
}

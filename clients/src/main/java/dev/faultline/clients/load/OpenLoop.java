package dev.faultline.clients.load;

import java.util.List;
import java.util.function.DoubleSupplier;

/**
 * Requests at a rate that may change. Gaps are drawn in units of requests and stretched by the rate at each moment, so
 * a change of rate acts at once, also in the middle of a long gap.
 */
public final class OpenLoop implements Arrivals {
    /** The rate from a time on. */
    public record Step(long from, double perSecond) {}

    private static final double NANOS_PER_SECOND = 1e9;

    private final DoubleSupplier gaps;
    private final int stride;
    private List<Step> steps;

    /** The next request lies so many requests' worth after the start of this step. */
    private int step;

    private double offset;

    /** The same place, counted from the step in which it lies as the rates stand. */
    private int foundStep;

    private double foundOffset;
    private long next;

    /**
     * @param steps in rising order; the first request is due as the first step with a rate begins
     * @param gaps draws with a mean of one
     */
    public OpenLoop(List<Step> steps, DoubleSupplier gaps) {
        this(steps, gaps, 0, 1);
    }

    /** Of those requests, number {@code first} and every {@code stride}-th after it. */
    public OpenLoop(List<Step> steps, DoubleSupplier gaps, int first, int stride) {
        this.steps = List.copyOf(steps);
        this.gaps = gaps;
        this.stride = stride;
        skip(first);
    }

    /** Replaces the rates. Those up to now must stay as they were, for requests that are due and not yet sent. */
    public void reschedule(List<Step> changed) {
        steps = List.copyOf(changed);
        locate();
    }

    @Override
    public long next() {
        return next;
    }

    @Override
    public void advance() {
        skip(stride);
    }

    private void skip(int requests) {
        step = foundStep;
        offset = foundOffset;
        for (int skipped = 0; skipped < requests; skipped++) {
            offset += gaps.getAsDouble();
        }
        locate();
    }

    private void locate() {
        foundStep = step;
        foundOffset = offset;
        Step current = steps.get(foundStep);
        while (foundStep + 1 < steps.size()) {
            Step following = steps.get(foundStep + 1);
            double requests = (double) (following.from() - current.from()) * current.perSecond() / NANOS_PER_SECOND;
            if (foundOffset < requests) {
                break;
            }
            foundOffset -= requests;
            foundStep++;
            current = following;
        }
        next = current.perSecond() == 0
                ? NEVER
                : current.from() + Math.round(foundOffset * NANOS_PER_SECOND / current.perSecond());
    }
}

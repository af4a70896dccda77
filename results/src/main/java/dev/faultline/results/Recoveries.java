package dev.faultline.results;

import dev.faultline.model.status.Summary;
import dev.faultline.model.status.Summary.FaultResult;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells a recovery time from noise. A harmless fault has a longest stall too, which comes at any time, so a recovery
 * counts as clear only if its stall fills at least half of it.
 */
public final class Recoveries {
    public static final String UNCLEAR = "unclear";
    public static final String LEGEND =
            "An unclear recovery: the longest stall came late and may have another cause, so go by its length.";

    private Recoveries() {}

    static boolean isUnclear(double stall, double recovery) {
        return stall < recovery / 2;
    }

    public static boolean isUnclear(FaultResult fault) {
        return fault.stallMs() != null && fault.recoveryMs() != null && isUnclear(fault.stallMs(), fault.recoveryMs());
    }

    public static String spell(FaultResult fault, Function<@Nullable Double, String> time) {
        return isEndless(fault)
                ? "never"
                : time.apply(fault.recoveryMs()) + (isUnclear(fault) ? " (" + UNCLEAR + ")" : "");
    }

    /** Null if no fault was applied, or one's stall never ended. */
    static @Nullable Double slowest(Summary run) {
        return run.faults().stream().anyMatch(Recoveries::isEndless) ? null : highest(run, FaultResult::recoveryMs);
    }

    /** Also null if there is none that is clear, or if the stall of an unclear one outlasts them all. */
    static @Nullable Double slowestClear(Summary run) {
        Double clear = highest(run, fault -> isUnclear(fault) ? null : fault.recoveryMs());
        Double otherStall = highest(run, fault -> isUnclear(fault) ? fault.stallMs() : null);
        return slowest(run) == null || clear == null || (otherStall != null && otherStall > clear) ? null : clear;
    }

    private static boolean isEndless(FaultResult fault) {
        return fault.stallMs() != null && fault.recoveryMs() == null;
    }

    private static @Nullable Double highest(Summary run, Function<FaultResult, @Nullable Double> figure) {
        return run.faults().stream()
                .map(figure)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }
}

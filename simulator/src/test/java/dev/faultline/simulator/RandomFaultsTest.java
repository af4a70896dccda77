package dev.faultline.simulator;

import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Seeded simulations under random faults. The properties {@code seeds} and {@code firstSeed} choose which. */
class RandomFaultsTest {
    @Test
    void staysSafeAndConfirmsEveryRequestOnceTheFaultsHaveHealed() {
        long first = Long.getLong("firstSeed", 1);
        var failures = new TreeMap<Long, AssertionError>();
        for (long seed = first; seed < first + Long.getLong("seeds", 300); seed++) {
            String file = new RandomExperiment(seed).file();
            try {
                Trial.run(file).assertPassed();
            } catch (AssertionError | RuntimeException e) {
                failures.put(
                        seed,
                        new AssertionError(
                                "Repeat with -DfirstSeed=" + seed + " -Dseeds=1, or run this file:\n" + file, e));
            }
        }
        if (!failures.isEmpty()) {
            throw new AssertionError(
                    "These seeds fail: " + failures.keySet(),
                    failures.firstEntry().getValue());
        }
    }
}

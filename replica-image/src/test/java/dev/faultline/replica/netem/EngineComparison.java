package dev.faultline.replica.netem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Prints the comparison of the engines in docs/network.md. It runs only when it is named. */
@Tag("guest")
class EngineComparison {
    @Test
    void theEnginesAgreeOnDelayAndJitter() throws Exception {
        Guest guest = Guest.run(Comparison.class);

        System.out.println("| userspace / netem | mean ms | p50 ms | p99 ms | Mbit/s |");
        for (Comparison.Case sent : Comparison.CASES) {
            var row = new StringBuilder("| " + sent.name() + " |");
            for (String figure : new String[] {"mean", "median", "p99", "mbit"}) {
                row.append(String.format(
                        Locale.ROOT,
                        " %.1f / %.1f |",
                        guest.figure(sent.name() + ".userspace." + figure),
                        guest.figure(sent.name() + ".netem." + figure)));
            }
            System.out.println(row);
        }
        for (String name : new String[] {"delay", "jitter-sparse"}) {
            assertThat(guest.figure(name + ".netem.median"))
                    .isCloseTo(guest.figure(name + ".userspace.median"), withinPercentage(3));
        }
    }
}

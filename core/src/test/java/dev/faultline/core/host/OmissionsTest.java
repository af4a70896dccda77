package dev.faultline.core.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.faultline.core.Conditions;
import dev.faultline.model.plan.Effect;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OmissionsTest {
    private static final int MESSAGES = 400_000;

    private final Omissions omissions = new Omissions(new SplittableRandom(1));

    private void omit(double probability, Optional<Double> burst, List<String> types) {
        var omission = new Effect.Omission(probability, Effect.Direction.BOTH, burst, types, false);
        omissions.configure(List.of(new Conditions.Dropping(omission, List.of(1), List.of(2))));
    }

    @ParameterizedTest
    @CsvSource({"0.1,,1.111", "0.5,,2", "0.1,5,5", "0.5,1,1", "0.8,20,20"})
    void dropsTheGivenShareInRunsOfTheGivenLength(double probability, Double burst, double meanRun) {
        omit(probability, Optional.ofNullable(burst), List.of());
        double drops = 0;
        double runs = 0;
        boolean previous = false;
        for (int i = 0; i < MESSAGES; i++) {
            boolean dropped = omissions.dropsOutgoing(1, "Any");
            drops += dropped ? 1 : 0;
            runs += dropped && !previous ? 1 : 0;
            previous = dropped;
        }
        assertThat(drops / MESSAGES).isCloseTo(probability, withinPercentage(4));
        assertThat(drops / runs).isCloseTo(meanRun, withinPercentage(4));
    }

    @Test
    void dropsOnlyTheNamedTypesOnTheNamedLinks() {
        omit(1, Optional.empty(), List.of("Commit"));

        assertThat(omissions.dropsOutgoing(1, "Commit")).isTrue();
        assertThat(omissions.dropsIncoming(2, "Commit")).isTrue();
        assertThat(omissions.dropsOutgoing(1, "Prepare")).isFalse();
        assertThat(omissions.dropsOutgoing(2, "Commit")).isFalse();
        assertThat(omissions.dropsIncoming(1, "Commit")).isFalse();
    }

    @Test
    void aProbabilityOfZeroDropsNothing() {
        omit(0, Optional.of(5.0), List.of());

        assertThat(IntStream.range(0, 1000).filter(_ -> omissions.dropsOutgoing(1, "Any")))
                .isEmpty();
    }
}

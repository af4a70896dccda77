package dev.faultline.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EstimateTest {
    /** As printed in tables of Student's t. */
    @ParameterizedTest
    @CsvSource({
        "1, 12.706",
        "2, 4.303",
        "3, 3.182",
        "4, 2.776",
        "5, 2.571",
        "9, 2.262",
        "30, 2.042",
        "120, 1.980",
        "9999, 1.960"
    })
    void findsTheCriticalValue(int degrees, double expected) {
        assertThat(Estimate.criticalT(degrees)).isCloseTo(expected, within(0.0005));
    }

    @Test
    void usesTheSampleDeviation() {
        Estimate estimate = of(1.0, 2.0, 6.0);

        assertThat(estimate.mean()).isEqualTo(3);
        assertThat(estimate.stddev()).isCloseTo(Math.sqrt(7), within(1e-12));
        assertThat(estimate.ci95()).isCloseTo(6.5724, within(1e-4));
    }

    @Test
    void knowsNoMoreThanItsSamples() {
        assertThat(of(0.1, 0.1, 0.1)).isEqualTo(new Estimate(0.1, 0.0, 0.0));
        assertThat(of(5.0)).isEqualTo(new Estimate(5.0, null, null));
        assertThat(of(5.0, null, 7.0)).isEqualTo(new Estimate(null, null, null)).isEqualTo(of());
    }

    private static Estimate of(Double... values) {
        return Estimate.of(Stream.of(values).map(Optional::ofNullable).toList());
    }
}

package dev.faultline.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({
        "250us,250000",
        "250µs,250000",
        "4.94ms,4940000",
        ".5s,500000000",
        "1m30s,90000000000",
        "2h,7200000000000",
        "0s,0"
    })
    void readsDurations(String text, long nanos) {
        assertThat(Quantities.parseDuration(text)).isEqualTo(Duration.ofNanos(nanos));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "5", "-1s", "1 s", "1,5s", "30s1m", "1s1s", "1sec", "0.1ns", "99999999999999999999h", "NaNs"
            })
    void refusesWhatIsNoDuration(String text) {
        assertThatThrownBy(() -> Quantities.parseDuration(text)).isInstanceOf(BadInput.class);
    }

    @Test
    void readsSharesAndBandwidths() {
        assertThat(Quantities.parseShare("0.128%")).isEqualTo(0.00128);
        assertThat(Quantities.parseBandwidth("100mbit")).isEqualTo(100_000_000);
        assertThat(Quantities.parseBandwidth("2.5Gbit")).isEqualTo(2_500_000_000L);
    }

    @Test
    void anyTextIsRefusedInOneLineOrReadAsAValueInRange() {
        String[] pieces =
                ("0 1 9 100 999999999999999999999 000000000000 . . e - + , _ ns us µs ms s m h % % k m g t bit bit"
                                + " Bit K NaN \n \t \0 \u0663 \u212a \ud83d")
                        .split(" ", -1);
        int[] read = new int[3];
        for (long seed = 0; seed < 10_000L * Integer.getInteger("fuzz", 1); seed++) {
            var random = new SplittableRandom(seed);
            String text = random.ints(random.nextInt(6), 0, pieces.length)
                    .mapToObj(piece -> pieces[piece])
                    .collect(Collectors.joining());
            read[0] += check(
                    text, Quantities::parseDuration, Quantities::formatDuration, Duration.ZERO, Quantities.LONGEST);
            read[1] += check(text, Quantities::parseShare, Quantities::formatShare, 0.0, 1.0);
            read[2] += check(text, Quantities::parseBandwidth, Quantities::formatBandwidth, 1L, (long) 1e15);
        }
        assertThat(read).doesNotContain(0);
    }

    /** Returns 1 if the text was read. */
    private static <T extends Comparable<T>> int check(
            String text, Function<String, T> parse, Function<T, String> format, T least, T most) {
        T value;
        try {
            value = parse.apply(text);
        } catch (BadInput refusal) {
            assertThat(refusal.getMessage()).as(text).doesNotContain("\n");
            return 0;
        } catch (RuntimeException e) {
            throw new AssertionError(text, e);
        }
        assertThat(value).as(text).isBetween(least, most).isEqualTo(parse.apply(format.apply(value)));
        return 1;
    }

    @Test
    void readsBackWhatItWrites() {
        var random = new SplittableRandom(1);
        for (int i = 0; i < 5_000; i++) {
            var duration = Duration.ofNanos(random.nextLong(Quantities.LONGEST.toNanos()) >> random.nextInt(55));
            double share = Math.scalb(random.nextDouble(), -random.nextInt(30));
            long bandwidth = 1 + (random.nextLong(1_000_000_000_000_000L) >> random.nextInt(50));
            assertThat(Quantities.parseDuration(Quantities.formatDuration(duration)))
                    .isEqualTo(duration);
            assertThat(Quantities.parseShare(Quantities.formatShare(share))).isEqualTo(share);
            assertThat(Quantities.parseBandwidth(Quantities.formatBandwidth(bandwidth)))
                    .isEqualTo(bandwidth);
        }
    }
}

package dev.faultline.clients.kv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZipfianTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 10, 1000})
    void drawsEachKeyWithItsWeight(int keys) {
        int draws = 1_000_000;
        var zipfian = new Zipfian(keys);
        var random = new SplittableRandom(keys);
        int[] counts = new int[keys];
        for (int i = 0; i < draws; i++) {
            counts[zipfian.draw(random)]++;
        }

        double total = IntStream.rangeClosed(1, keys)
                .mapToDouble(rank -> Math.pow(rank, -0.99))
                .sum();
        for (int key = 0; key < keys; key++) {
            double expected = draws * Math.pow(key + 1, -0.99) / total;
            assertThat((double) counts[key]).as("key %d", key).isCloseTo(expected, within(5 * Math.sqrt(expected)));
        }
    }
}

package dev.faultline.clients.kv;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Draws key k with a weight of 1/(k+1)^0.99, exactly and in constant time, by Walker's alias method. */
final class Zipfian {
    private static final double EXPONENT = 0.99;

    /** The chance that a uniformly drawn key stands; otherwise its alias does. */
    private final double[] stands;

    private final int[] alias;

    Zipfian(int keys) {
        stands = IntStream.rangeClosed(1, keys)
                .mapToDouble(rank -> StrictMath.pow(rank, -EXPONENT))
                .toArray();
        double scale = keys / Arrays.stream(stands).sum();
        Arrays.setAll(stands, key -> stands[key] * scale);
        alias = new int[keys];
        // Weights fall with the key, so the heaviest donors come first, and each one that is used up becomes a taker.
        int donor = 0;
        for (int key = keys - 1; key > donor; key--) {
            alias[key] = donor;
            stands[donor] -= 1 - stands[key];
            while (stands[donor] < 1 && donor + 1 < key) {
                alias[donor] = donor + 1;
                stands[donor + 1] -= 1 - stands[donor];
                donor++;
            }
        }
    }

    int draw(RandomGenerator random) {
        int key = random.nextInt(stands.length);
        return random.nextDouble() < stands[key] ? key : alias[key];
    }
}

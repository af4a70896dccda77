package dev.faultline.vmi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;

/** Damages a valid input in seeded ways. A parser may accept the result or refuse it, and nothing else. */
public final class Fuzz {
    private static final byte[] EDGES = {0, 1, -1, 0x7f, -0x80, ' ', '\n', '\t'};

    private Fuzz() {}

    public static void damage(byte[] valid, int quickSeeds, Consumer<byte[]> parser) {
        int seeds = quickSeeds * Integer.getInteger("fuzz", 1);
        parser.accept(valid);
        int refused = 0;
        for (int seed = 0; seed < seeds; seed++) {
            try {
                parser.accept(damaged(valid, new Random(seed)));
            } catch (Refusal refusal) {
                assertThat(refusal.getMessage()).as("seed %d", seed).hasLineCount(1);
                refused++;
            } catch (RuntimeException | StackOverflowError e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
        assertThat(refused).as("refused, of %d", seeds).isBetween(1, seeds - 1);
    }

    private static byte[] damaged(byte[] valid, Random random) {
        byte[] bytes = Arrays.copyOf(valid, random.nextInt(10) == 0 ? 1 + random.nextInt(valid.length) : valid.length);
        for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
            // Headers and tables are at the ends.
            int reach = 1 + random.nextInt(bytes.length >> random.nextInt(6) | 1);
            int from = Math.min(bytes.length - 1, random.nextInt(reach));
            int at = random.nextBoolean() ? from : bytes.length - 1 - from;
            byte value = random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : (byte) random.nextInt();
            Arrays.fill(bytes, at, Math.min(bytes.length, at + (1 << random.nextInt(4))), value);
        }
        return bytes;
    }
}

package dev.faultline.core;

import java.util.SplittableRandom;

/** Gives each user of randomness a stream of its own, so that one's draws never shift another's. */
public final class Seeds {
    private Seeds() {}

    public static SplittableRandom stream(long seed, String purpose, long... indexes) {
        long mixed = mix(seed, purpose.hashCode());
        for (long index : indexes) {
            mixed = mix(mixed, index);
        }
        return new SplittableRandom(mixed);
    }

    private static long mix(long state, long value) {
        return new SplittableRandom(new SplittableRandom(state).nextLong() ^ value).nextLong();
    }
}

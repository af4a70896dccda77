package dev.faultline.core;

import dev.faultline.api.Bundle;
import dev.faultline.api.Bytes;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** 64 bits of evidence, from two CRCs that the processor computes. It guards against bugs, not against forgery. */
public final class Fingerprint {
    private Fingerprint() {}

    public static long of(Bytes bytes) {
        var high = new CRC32();
        var low = new CRC32C();
        bytes.feed(high);
        bytes.feed(low);
        return high.getValue() << Integer.SIZE | low.getValue();
    }

    /** Of a batch whose bundles so far gave {@code before}, which is zero at its start, and go on with this one. */
    public static long next(long before, Bundle bundle, long ofRequests) {
        long place = mix(mix(mix(before, bundle.generator()), bundle.sequence()), bundle.confirmedBelow());
        return mix(mix(place, ofRequests), bundle.signature().hashCode());
    }

    /** For each value of one argument, no two values of the other give the same. */
    private static long mix(long before, long word) {
        return Long.rotateLeft((before ^ word) * 0x9E3779B97F4A7C15L, 29) + 1;
    }
}

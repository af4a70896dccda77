package dev.faultline.core;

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
}

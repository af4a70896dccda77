package dev.faultline.core.host;

import dev.faultline.api.Bytes;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** 64 bits of evidence, from two CRCs that the processor computes. It guards against bugs, not against forgery. */
final class Fingerprint {
    private final CRC32 high = new CRC32();
    private final CRC32C low = new CRC32C();

    Fingerprint add(Bytes bytes) {
        bytes.feed(high);
        bytes.feed(low);
        return this;
    }

    long value() {
        return high.getValue() << Integer.SIZE | low.getValue();
    }
}

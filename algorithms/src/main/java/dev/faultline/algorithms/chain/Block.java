package dev.faultline.algorithms.chain;

import dev.faultline.api.Batch;
import dev.faultline.api.Bundle;

/** A link of the chain. Its digest covers its ancestry, so the ancestors of a certified block need no signatures. */
record Block(long round, BlockId parent, Batch batch) {
    /** More than can wait at a replica, so only a faulty leader exceeds it. */
    static final long MAX_BYTES = 3L * Bundle.WINDOW_BYTES;

    private static final int OVERHEAD_BYTES = 256;

    /** Roughly its size in memory. */
    long bytes() {
        long sum = OVERHEAD_BYTES;
        for (Bundle bundle : batch.bundles()) {
            sum += (long) Bundle.OVERHEAD_BYTES
                    + bundle.requests().length()
                    + bundle.signature().length();
        }
        return sum;
    }
}

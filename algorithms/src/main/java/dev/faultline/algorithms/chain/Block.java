package dev.faultline.algorithms.chain;

import dev.faultline.api.Batch;

/** A link of the chain. Its digest covers its ancestry, so the ancestors of a certified block need no signatures. */
record Block(long round, BlockId parent, Batch batch) {
    private static final int OVERHEAD_BYTES = 256;

    /** Roughly its size in memory. */
    long bytes() {
        return OVERHEAD_BYTES + batch.weight();
    }
}

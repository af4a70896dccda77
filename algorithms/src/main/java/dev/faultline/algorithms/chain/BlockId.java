package dev.faultline.algorithms.chain;

import dev.faultline.api.Digest;

/** Names a block. At most one block of a round is ever certified. */
record BlockId(long round, Digest digest) {
    static final BlockId GENESIS = new BlockId(0, Digest.ZERO);

    boolean directlyFollows(BlockId parent) {
        return round == parent.round + 1;
    }
}

package dev.faultline.algorithms.chain;

/** What a vote signs. It names two ancestors, so that a certificate alone shows what it locks and commits. */
record Lineage(BlockId block, BlockId parent, BlockId grandparent) {
    static final Lineage GENESIS = new Lineage(BlockId.GENESIS, BlockId.GENESIS, BlockId.GENESIS);

    long round() {
        return block.round();
    }

    Lineage extend(BlockId child) {
        return new Lineage(child, block, parent);
    }
}

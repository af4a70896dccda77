package dev.faultline.algorithms.chain;

import dev.faultline.api.Bytes;
import java.util.List;

/** Proves that a quorum gave up a round, and tells the highest certificate that each member held then. */
record TimeoutCertificate(long round, List<Entry> entries) {
    record Entry(int signer, long qcRound, Bytes signature) {}

    long highestQcRound() {
        return entries.stream().mapToLong(Entry::qcRound).max().orElse(0);
    }
}

package dev.faultline.algorithms.chain;

import dev.faultline.algorithms.chain.Message.Proposal;
import java.util.Optional;

/** What tells one chained protocol from another. */
interface Rules {
    /** Learns that a quorum has voted for a block. */
    default void onCertified(Lineage certified) {}

    /** Asked at most once per round, in rising rounds, and after the proposal's certificates have been verified and learnt. */
    boolean mayVoteFor(Proposal proposal);

    /** The block that this certificate commits, together with its ancestors. */
    Optional<BlockId> committedBy(Lineage certified);
}

package dev.faultline.algorithms.chain;

import dev.faultline.algorithms.chain.Message.Proposal;
import java.util.Optional;

/**
 * The two-chain rules of "Jolteon and Ditto: Network-Adaptive Efficient Consensus with Asynchronous Fallback". The
 * highest certificate serves as the lock, and timeouts report it.
 */
final class Jolteon implements Rules {
    /** The block extends that of the previous round, or else one as high as any that a quorum held as it gave that round up. */
    @Override
    public boolean mayVoteFor(Proposal proposal) {
        long previous = proposal.round() - 1;
        long extended = proposal.qc().statement().round();
        return extended == previous
                || proposal.tc()
                        .filter(tc -> tc.round() == previous && extended >= tc.highestQcRound())
                        .isPresent();
    }

    /** Commits the head of a two-chain without a gap. */
    @Override
    public Optional<BlockId> committedBy(Lineage certified) {
        return certified.block().directlyFollows(certified.parent())
                ? Optional.of(certified.parent())
                : Optional.empty();
    }
}

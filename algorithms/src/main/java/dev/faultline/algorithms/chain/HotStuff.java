package dev.faultline.algorithms.chain;

import dev.faultline.algorithms.chain.Message.Proposal;
import dev.faultline.api.Cell;
import dev.faultline.api.Context;
import java.util.Optional;

/** The three-chain rules of "HotStuff: BFT Consensus with Linearity and Responsiveness". */
final class HotStuff implements Rules {
    private final Cell lockedRound;

    HotStuff(Context<?> context) {
        lockedRound = context.cell("lockedRound");
    }

    /** Locks the head of a two-chain. */
    @Override
    public void onCertified(Lineage certified) {
        if (certified.parent().round() > lockedRound.get()) {
            lockedRound.set(certified.parent().round());
        }
    }

    /**
     * The paper's safeNode: the block extends the locked one, or its certificate is newer. A block's parent is the one
     * that its certificate names, and a round has one certified block, so comparing rounds decides both.
     */
    @Override
    public boolean mayVoteFor(Proposal proposal) {
        return proposal.qc().statement().round() >= lockedRound.get();
    }

    /** Commits the head of a three-chain without a gap. */
    @Override
    public Optional<BlockId> committedBy(Lineage certified) {
        return certified.block().directlyFollows(certified.parent())
                        && certified.parent().directlyFollows(certified.grandparent())
                ? Optional.of(certified.grandparent())
                : Optional.empty();
    }
}

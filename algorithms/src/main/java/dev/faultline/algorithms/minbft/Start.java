package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.minbft.Certified.Proposal;
import java.util.List;

/**
 * The paper's sequence S, with which a view begins. It holds all that an earlier view may have executed.
 *
 * @param proposals for the positions that follow the checkpoint, without a gap
 */
public record Start(long view, StableCheckpoint checkpoint, List<Proposal> proposals) {
    /** The last position; the view's own proposals follow it. */
    long end() {
        return checkpoint.position() + proposals.size();
    }

    /** The last position that may be voted on. A view's first proposal always may, or its start could never run. */
    long horizon(StableCheckpoint stable, int window) {
        return Math.max(stable.position() + window, end() + 1);
    }

    Proposal at(long position) {
        return proposals.get(Math.toIntExact(position - checkpoint.position() - 1));
    }
}

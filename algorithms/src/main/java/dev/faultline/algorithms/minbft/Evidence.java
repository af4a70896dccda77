package dev.faultline.algorithms.minbft;

import java.util.List;

/**
 * What a replica shows when it leaves a view.
 *
 * @param installed the last view in which it may have voted
 * @param log every message that it has certified since the checkpoint
 */
public record Evidence(StableCheckpoint checkpoint, InstalledView installed, List<Certified> log) {
    /** A vote in a later view than the one shown would come without its start, and lose what that start holds. */
    boolean showsItsLastView() {
        return log.stream()
                .filter(entry -> entry instanceof Certified.Proposal || entry instanceof Message.Commit)
                .allMatch(vote -> vote.mark().view() <= installed.view());
    }
}

package dev.faultline.algorithms.minbft;

import dev.faultline.api.TrustedCounter.Mark;
import java.util.List;

/**
 * What a replica shows when it leaves a view.
 *
 * @param installed the last view in which it may have voted
 * @param log every message that it has certified since the checkpoint
 */
public record Evidence(StableCheckpoint checkpoint, InstalledView installed, List<Certified> log) {
    /**
     * Whether the view and the checkpoint shown allow every vote. One in a later view would come without its start, and
     * lose what that start holds. One beyond the window cannot just be left out: the checkpoint may be understated, and
     * the vote part of a quorum.
     */
    boolean explainsItsVotes(int window) {
        var last = new Mark(installed.view(), installed.start().horizon(checkpoint, window));
        return log.stream()
                .filter(entry -> entry instanceof Certified.Proposal || entry instanceof Message.Commit)
                .allMatch(vote -> vote.mark().compareTo(last) <= 0);
    }
}

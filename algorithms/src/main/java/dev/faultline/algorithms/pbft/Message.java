package dev.faultline.algorithms.pbft;

import dev.faultline.algorithms.common.Checkpoint;
import dev.faultline.algorithms.common.LedgerMessage;
import dev.faultline.algorithms.common.QuorumCertificate;
import dev.faultline.algorithms.common.Signature;
import dev.faultline.api.Batch;
import dev.faultline.api.Digest;
import java.util.List;

/** PBFT's messages. What a replica may have to show to a third is signed; the link authenticates the rest. */
public sealed interface Message {
    /** The primary's signature is on the {@link Proposal}, so it counts as that replica's PREPARE. */
    record PrePrepare(long view, long sequence, Batch batch, Signature signature) implements Message {
        Proposal proposal() {
            return new Proposal(view, sequence, batch.digest());
        }
    }

    record Prepare(Proposal proposal, Signature signature) implements Message {}

    record Commit(Proposal proposal) implements Message {}

    record ViewChange(Departure departure, Signature signature) implements Message {}

    /** Signed, so that any replica can pass it on to one that missed it. */
    record NewView(Opening opening, Signature signature) implements Message {}

    /** Follows all that it mentions on an ordered link, so what its receiver lacks by then was lost. */
    record Status(long view, boolean installed, long lastPrepare, long lastCommit) implements Message {}

    /** Asks for the receiver's NEW-VIEW, or else for its VIEW-CHANGE. */
    record FetchView() implements Message {}

    /** Asks for PRE-PREPAREs and votes of the present view by sequence number, and for the batches of earlier ones. */
    record Resend(List<Long> prePrepares, List<Long> votes, List<Proposal> batches) implements Message {}

    record Body(long sequence, Batch batch) implements Message {}

    /** Checkpoints and state transfer. */
    record Sync(LedgerMessage<Executed> body) implements Message {}

    record Proposal(long view, long sequence, Digest digest) {}

    /** What a replica takes into {@code view}: its stable checkpoint, and its latest certificate for each later number. */
    record Departure(long view, QuorumCertificate<Checkpoint> stable, List<QuorumCertificate<Proposal>> prepared) {}

    record Opening(long view, List<ViewChange> viewChanges) {}

    record Executed(long sequence) {}
}

package dev.faultline.algorithms.chain;

import dev.faultline.algorithms.common.LedgerMessage;
import dev.faultline.algorithms.common.QuorumCertificate;
import dev.faultline.api.Batch;
import dev.faultline.api.Bytes;
import java.util.Optional;

/** What chained replicas say to each other. */
public sealed interface Message {
    /** A block that extends the one certified by {@code qc}. It has a {@code tc} if that is not of the previous round. */
    record Proposal(long round, Batch batch, QuorumCertificate<Lineage> qc, Optional<TimeoutCertificate> tc)
            implements Message {
        Block block() {
            return new Block(round, qc.statement().block(), batch);
        }
    }

    /** Goes to the leader of the next round. */
    record Vote(Lineage lineage, Bytes signature) implements Message {}

    /**
     * The sender votes no more up to {@code round}, the last of its view.
     *
     * @param signature covers the round and that of the sender's highest certificate
     * @param vote repeated for all, in case the leader who should have collected it is dead
     */
    record Timeout(long round, Sync sync, Optional<Vote> vote, Bytes signature) implements Message {}

    /** The certificates that brought the sender to its round. */
    record Sync(QuorumCertificate<Lineage> qc, Optional<TimeoutCertificate> tc) implements Message {}

    /** A heartbeat. Links keep order, so it shows which earlier messages were lost. */
    record Status(long round, long certifiedRound, long votedRound) implements Message {}

    /** Asks for a {@link Sync}. */
    record FetchSync() implements Message {}

    /** Asks for the proposal or the vote of a round once more. */
    record Missed(long round) implements Message {}

    record FetchBlock(BlockId id) implements Message {}

    record FetchedBlock(Block block) implements Message {}

    record CatchUp(LedgerMessage<Chain.Cursor> body) implements Message {}
}

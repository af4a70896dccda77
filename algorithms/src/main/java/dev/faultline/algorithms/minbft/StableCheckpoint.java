package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.common.CheckpointId;
import dev.faultline.api.TrustedCounter.Certificate;
import dev.faultline.api.TrustedCounter.Mark;
import java.util.List;

/** A checkpoint with the certificates of a majority's CHECKPOINT messages. */
public record StableCheckpoint(CheckpointId id, List<Certificate> votes) {
    static final StableCheckpoint GENESIS = new StableCheckpoint(CheckpointId.GENESIS, List.of());

    long position() {
        return id.position();
    }

    /** No vote up to this mark can matter any more: what it committed is part of the checkpoint. */
    Mark mark() {
        return new Mark(id.view(), id.position());
    }
}

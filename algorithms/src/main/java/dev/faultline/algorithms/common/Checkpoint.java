package dev.faultline.algorithms.common;

import dev.faultline.api.Digest;
import java.util.List;

/**
 * Names all that a {@link Ledger} amounts to at one height. Correct replicas compute equal ones.
 *
 * @param cursor the digest of the protocol's cursor
 */
public record Checkpoint(long height, Digest cursor, CheckpointId state) {
    /** The only stable checkpoint that needs no signatures. */
    public static final QuorumCertificate<Checkpoint> GENESIS =
            new QuorumCertificate<>(new Checkpoint(0, Digest.ZERO, CheckpointId.GENESIS), List.of());
}

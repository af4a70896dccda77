package dev.faultline.algorithms.common;

import dev.faultline.api.Digest;

/**
 * Names the replicated state after one position. Correct replicas compute equal ones.
 *
 * @param view the highest view in which a batch up to the position was proposed
 * @param bytes the size of the snapshot, so that a lying peer cannot send an endless one
 */
public record CheckpointId(long view, long position, Digest state, int bytes) {
    /** The state before the first batch, which nobody has to store or fetch. */
    public static final CheckpointId GENESIS = new CheckpointId(0, 0, Digest.ZERO, 0);
}

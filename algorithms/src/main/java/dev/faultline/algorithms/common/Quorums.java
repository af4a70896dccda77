package dev.faultline.algorithms.common;

/** The sizes of quorums among n replicas, at most f of them faulty. */
public record Quorums(int replicas, int tolerated) {
    /** Any two sets of this size share a replica. It is f+1 only where n = 2f+1. */
    public int majority() {
        return replicas / 2 + 1;
    }

    /** Any two sets of this size share a correct replica. It is 2f+1 only where n = 3f+1. */
    public int byzantine() {
        return (replicas + tolerated) / 2 + 1;
    }

    /** Any set of this size has a correct replica. */
    public int oneCorrect() {
        return tolerated + 1;
    }
}

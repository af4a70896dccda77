package dev.faultline.algorithms.chain;

import dev.faultline.api.Parameter;

/** Replicas lead in turn, each for one view of consecutive rounds. View 0 starts with round 1. */
record Rotation(int replicas, int roundsPerLeader) {
    static final Parameter.Count ROUNDS_PER_LEADER = new Parameter.Count(
            "roundsPerLeader", 64, 1, 1_000_000_000, "the blocks that a leader proposes before the next takes over");

    long viewOf(long round) {
        return Math.floorDiv(round - 1, roundsPerLeader);
    }

    int leaderOf(long round) {
        return Math.floorMod(viewOf(round), replicas);
    }

    /** The last round of the view that this one belongs to. */
    long endOfView(long round) {
        return (viewOf(round) + 1) * roundsPerLeader;
    }
}

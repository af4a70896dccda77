package dev.faultline.api;

/** What an algorithm promises to tolerate. */
public enum FaultModel {
    /** Replicas may stop but never lie: n ≥ 2f+1. */
    CRASH(2),
    /** Replicas may lie, but their trusted counters do not: n ≥ 2f+1. */
    HYBRID(2),
    /** Replicas may do anything: n ≥ 3f+1. */
    BYZANTINE(3);

    private final int replicasPerFault;

    FaultModel(int replicasPerFault) {
        this.replicasPerFault = replicasPerFault;
    }

    public int fewestReplicas(int tolerated) {
        return replicasPerFault * tolerated + 1;
    }

    public int mostTolerated(int replicas) {
        return (replicas - 1) / replicasPerFault;
    }

    public boolean toleratesLies() {
        return this != CRASH;
    }

    /** How many matching replies a client needs. */
    public int replyQuorum(int tolerated) {
        return toleratesLies() ? tolerated + 1 : 1;
    }
}

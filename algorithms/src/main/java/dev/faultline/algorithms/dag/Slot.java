package dev.faultline.algorithms.dag;

/** A place in the DAG. At most one vertex is ever certified for it, so edges name places and need no digests. */
record Slot(long round, int creator) implements Comparable<Slot> {
    /** Stands for the last committed leader until there is one. Vertices begin at round 1. */
    static final Slot GENESIS = firstOf(0);

    static Slot firstOf(long round) {
        return new Slot(round, 0);
    }

    @Override
    public int compareTo(Slot other) {
        return round != other.round ? Long.compare(round, other.round) : Integer.compare(creator, other.creator);
    }
}

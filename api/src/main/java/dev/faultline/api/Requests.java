package dev.faultline.api;

import java.time.Duration;
import java.util.Collection;

/** The requests that wait at a replica. Each stays until it is executed, whoever proposed it. */
public interface Requests {
    /** A bundle, and the {@link Context#nanoTime} at which it arrived. */
    record Waiting(Bundle bundle, long since) {}

    /** Whether any request waits, taken or not. */
    boolean anyWaiting();

    /**
     * How long the oldest request has been first in line; zero if none waits. A leader's timer watches this: it grows if
     * the leader is dead or passes a request over, and not if the line is merely long.
     */
    Duration stalledFor();

    /** Whether {@link #take} would return a request. */
    boolean anyToTake();

    /** Takes the oldest requests not taken before: as many as fit in {@code maxBytes}, but at least one if any. */
    Batch take(int maxBytes);

    /** What {@link #take} would return, oldest first, for a protocol that chooses for itself. Delivery changes it. */
    Collection<Waiting> untaken();

    /** Lets every waiting request be taken again, for when earlier proposals may be lost. */
    void putBack();
}

package dev.faultline.api;

import java.time.Duration;

/** The requests that wait at a replica. Each stays until it is executed, whoever proposed it. */
public interface Requests {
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

    /** Lets every waiting request be taken again, for when earlier proposals may be lost. */
    void putBack();
}

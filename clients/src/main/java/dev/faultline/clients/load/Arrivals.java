package dev.faultline.clients.load;

/** The intended send times of requests, in rising order. They never depend on when the generator gets to send. */
public sealed interface Arrivals permits OpenLoop, ClosedLoop {
    long NEVER = Long.MAX_VALUE;

    /** When the next request is due, or {@link #NEVER} if none is in sight. */
    long next();

    /** Moves past that request. */
    void advance();

    /** So many clients have had their replies, and are ready for more from this time on. */
    default void onReady(int clients, long time) {}
}

package dev.faultline.api;

/**
 * One replica's part in a distributed protocol: a single-threaded state machine.
 *
 * <p>Handlers run in turns. What a turn wrote to storage becomes durable as a whole, and only then do its messages
 * leave. A handler must not block, and takes time and randomness from its {@link Context} alone.
 *
 * @param <M> a sealed interface whose records are the protocol's messages
 */
public interface Protocol<M> {
    /** Runs once per process: at the first start, and after a crash with what storage kept. */
    void onStart();

    /** Handles a message. The link has authenticated {@code from}. */
    void onMessage(int from, M message);
}

package dev.faultline.api;

/** The context of an {@link AtomicBroadcast}: requests come in, and ordered batches go out. */
public interface BroadcastContext<M> extends Context<M> {
    /** The requests that clients sent to this replica and that it has not executed. */
    Requests requests();

    /** Executes the batch as the next position, skipping requests that ran before, and replies to the clients. */
    void deliver(Batch batch);

    /** The position of the last batch delivered or restored. It is zero in a new process, also after a crash. */
    long delivered();

    /** The application's state and the clients' table at {@link #delivered()}. Correct replicas get equal ones. */
    Snapshot snapshot();

    /** Replaces the state with one from storage or from a peer. The caller has checked that it is genuine. */
    void restore(Snapshot snapshot);

    /** Tells the harness which view this replica works in and who leads it. Clients never learn of it. */
    void reportView(long view, int leader);
}

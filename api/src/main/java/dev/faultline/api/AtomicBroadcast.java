package dev.faultline.api;

/** A protocol that makes all replicas deliver the same batches of requests in the same order. */
public interface AtomicBroadcast<M> extends Protocol<M> {
    /** Runs at the end of a turn in which new requests arrived. They stay in {@link BroadcastContext#requests()}. */
    void onRequests();
}

package dev.faultline.api;

/** Describes an algorithm and creates its replicas. Implementations are found by {@link java.util.ServiceLoader}. */
public interface AlgorithmProvider<M> extends Provider {
    /** Every algorithm has this parameter, and the runtime does its work. */
    Parameter.Flag SIGNED_REQUESTS = new Parameter.Flag(
            "signedRequests", false, "clients sign each bundle of requests, and replicas execute no other");

    FaultModel faultModel();

    /**
     * The sealed interface over the algorithm's messages, from which their encoding is derived.
     *
     * <p>A message is a record of: {@code boolean}, {@code int}, {@code long}, {@code double}, strings, enums, {@link
     * Bytes}, {@link Batch}, durations, optionals, lists, maps, other records and sealed interfaces. Nothing is null.
     */
    Class<M> messageType();

    /** False for an algorithm that never calls {@link BroadcastContext#reportView}. */
    default boolean hasLeader() {
        return true;
    }

    AtomicBroadcast<M> create(BroadcastContext<M> context);
}

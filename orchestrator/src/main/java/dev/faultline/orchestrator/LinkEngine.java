package dev.faultline.orchestrator;

import dev.faultline.core.Conditions;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** What shapes a real run's links. The defaults are those of the userspace engine, which is part of each node. */
interface LinkEngine {
    LinkEngine USERSPACE = new LinkEngine() {};

    /**
     * The callbacks may come on any thread.
     *
     * @param progress hears that {@link #inForce} or {@link #covers} may have changed
     * @param failure hears why the run cannot go on
     * @param restarted hears of the node whose container has restarted in its pod
     */
    default void watch(Runnable progress, Consumer<String> failure, IntConsumer restarted) {}

    /** Takes the engine's part of a node's conditions, and returns what is left for the node. */
    default Conditions take(int node, Conditions conditions) {
        return conditions;
    }

    /** The version of the conditions up to which the engine has done its part, for this replica and the clients. */
    default long inForce(int replica) {
        return Long.MAX_VALUE;
    }

    /** Whether the links to and from a replica are shaped. {@code host} is empty until it says where it listens. */
    default boolean covers(int replica, Optional<String> host) {
        return true;
    }
}

package dev.faultline.driver;

import dev.faultline.core.Conditions;
import dev.faultline.core.Wire;
import dev.faultline.core.crypto.Crypto;
import dev.faultline.core.memory.Shot;

/** What a run's driver needs of processes, pods or the simulator. Answers come later, through {@link Run#report}. */
public interface Backend {
    /** The load generator's links to the replicas. */
    Wire wire();

    /** The messages that those links have dropped because a queue was full. */
    long overflowed();

    /** Whether slow code makes a fault late. */
    default boolean isRealTime() {
        return false;
    }

    /** The run's keys, for clients that sign. */
    Crypto crypto();

    /**
     * Puts a node under new conditions. A replica answers {@link Report.Applied}. Node n stands for all load
     * generators, whose links change with no answer.
     */
    void apply(int node, Conditions conditions);

    /** Hands a directive to a load generator other than 0. Its answers come through {@link Generators#take}. */
    void direct(int generator, Directive directive);

    /** Hands a shot to the replica's injector, which answers with a {@link Report.OfShot}. */
    void inject(int replica, Shot shot);

    /** Asks a replica for its last evidence. It answers {@link Report.Finished}, also if it is down. */
    void finish(int replica);
}

package dev.faultline.benchmarks.peers;

import java.util.function.LongConsumer;

/** A replicated counter. Each request begins with a stamp of eight bytes, and is confirmed with it. */
public sealed interface PeerSystem permits AeronCounter, JRaftCounter {
    /** The systems that there are. */
    enum Name {
        /** With datagrams as large as loopback carries. */
        AERON,
        /** With the datagrams of 8 KiB that a network with jumbo frames carries. */
        AERON_8K,
        JRAFT
    }

    /** Starts a replica on threads of its own. */
    void serve(int replica);

    /** Waits for a leader. {@code confirmed} may be called on any thread. */
    Client connect(LongConsumer confirmed) throws InterruptedException;

    /** One thread's way to send. */
    interface Client {
        /** False if the system has no room now. */
        boolean offer(long stamp);

        /** Takes replies, and if there are none waits for some, but not past the {@link System#nanoTime} given. */
        void await(long deadline);
    }
}

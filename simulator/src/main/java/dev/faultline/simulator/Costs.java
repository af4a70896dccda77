package dev.faultline.simulator;

/** What a simulated replica is charged, in nanoseconds. {@code docs/simulator.md} says which were measured. */
final class Costs {
    static final String NAME = "default-2";

    /** On every link, beside any latency that the experiment gives it: a socket, and waking the receiver. */
    static final long LINK = 50_000;

    /** A link that holds a message passes it on when a timer has woken the sender, which is this much too late. */
    static final long LINK_TIMER = 75_000;

    /** To send a message, and again to receive it. */
    static final long MESSAGE = 5_000;

    /** To send, to receive or to store a byte. */
    static final long BYTE = 1;

    /** The least that a turn takes. */
    static final long TURN = 1_000;

    /** When a message ends a sleep of {@link #COLD_AFTER} or more: the system calls, and refilling the caches. */
    static final long COLD_TURN = 60_000;

    static final long COLD_AFTER = 1_000_000;

    static final long STORAGE_WRITE = 5_000;

    /** To sync a turn's write, with {@code storage.sync}. It is a wait, and no CPU time. */
    static final long SYNC = 1_000_000;

    static final long REQUEST = 100;
    static final long COUNTER_TAG = 1_000;
    /** As handlers take them, which is longer than in a loop that does nothing else. */
    static final long SIGN = 50_000;

    static final long VERIFY = 110_000;

    private Costs() {}
}

package dev.faultline.core;

import dev.faultline.core.memory.Shot;
import dev.faultline.core.memory.SymbolMap;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a replica, or whatever supervises it, tells the run's driver. One replica's reports keep their order. */
public sealed interface Report {
    /** The conditions of this version are in force. */
    record Applied(long version) implements Report {}

    /** A process has read its storage and begins to work. {@code fresh} is true if the storage was empty. */
    record Started(boolean fresh) implements Report {}

    record InView(long view, int leader) implements Report {}

    /**
     * Evidence for the safety check: a batch, and the bundles in it that were new.
     *
     * @param executed the requests in those bundles
     * @param total the requests executed in the state so far
     */
    record Delivered(long position, long batchHash, List<Executed> bundles, int executed, long total)
            implements Report {
        /** Differs if two replicas executed or answered this position differently. */
        public long repliesHash() {
            long hash = total;
            for (Executed bundle : bundles) {
                hash = hash * 0x9E37_79B9_7F4A_7C15L + bundle.repliesHash();
            }
            return hash;
        }
    }

    record Executed(int generator, long sequence, long requestsHash, long repliesHash) {}

    record InvariantBroken(long position, String how) implements Report {}

    /** Evidence for the safety check: a hash of the whole state. */
    record StateHashed(long position, long stateHash) implements Report {}

    /** Sent once a second. Counts run from the start of the process. */
    record Sample(List<Traffic> traffic, Map<String, Long> metrics) implements Report {}

    /** The messages of one type that left and that were handled, and those that omission faults dropped. */
    record Traffic(String type, long sent, long received, long omitted) {}

    /** What a byzantine fault has done with one type of message since the last such report. Zero announces a deed. */
    record Lied(String deed, String type, long count) implements Report {}

    /**
     * Sent by the backend right after {@link Started}, and then once a second. Counts run from the start of the process.
     *
     * @param memoryBytes resident memory; empty in simulation
     * @param overflowed messages lost because a link's queue was full
     */
    record Usage(long cpuNanos, Optional<Long> memoryBytes, long sentBytes, long receivedBytes, long overflowed)
            implements Report {}

    /** A probe went to this replica and came back. */
    record RoundTrip(int peer, long nanos) implements Report {}

    /** How often one type of handler ran in the last second, and how long a random few took. Only real replicas send it. */
    record Timed(String type, long calls, List<Long> sampledNs) implements Report {}

    /** A handler threw, which fails the run unless a fault excuses it. */
    record Failed(String event, String stackTrace) implements Report {
        public static Failed of(String event, Throwable cause) {
            var trace = new StringWriter();
            cause.printStackTrace(new PrintWriter(trace));
            return new Failed(event, trace.toString());
        }
    }

    /** A process publishes its declared variables, before {@link Started}. */
    record Declared(SymbolMap symbols) implements Report {}

    /** An injector's answer to a {@link Shot}. It keeps no order with the replica's own reports. */
    sealed interface OfShot extends Report {
        int shot();
    }

    /** The symbol was found, and the write would fit it. */
    record Aimed(int shot) implements OfShot {}

    record Injected(int shot, long address, String oldBytes, String newBytes, Optional<Long> nanos, boolean raced)
            implements OfShot {}

    record NotInjected(int shot, String reason) implements OfShot {}

    /** The process is gone, and all that it reported has been passed on. A planned end is a crash fault's. */
    record Exited(boolean planned, String detail) implements Report {}

    /** The supervisor is out of reach, so reports may be lost. */
    record Unreachable(String detail) implements Report {}

    /** Answers the request to finish: all evidence has been sent. */
    record Finished() implements Report {}

    /** From a supervisor in a pod, once: the node that it runs on. */
    record Hosted(String host) implements Report {}

    /** From the orchestrator: a container beside the node's process has called in anew. */
    record SidecarRestarted(String sidecar) implements Report {}
}

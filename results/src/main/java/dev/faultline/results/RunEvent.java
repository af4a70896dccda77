package dev.faultline.results;

import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.status.MemoryResult;
import dev.faultline.model.status.Summary;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Something that happened in a run. Times are nanoseconds from time zero, so negative in the warm-up. */
public sealed interface RunEvent {
    /**
     * Requests that were due, numbered on from {@code firstRequest}. They all lie on one side of time zero.
     *
     * @param intendedNs rising; never changed afterwards
     * @param sentNs {@link #NEVER_SENT} if the run ended while they still waited for room
     * @param heldBack they had waited for a free client or for room in the window, not for the generator's thread
     * @param site of the clients that sent them
     */
    @SuppressWarnings("ArrayRecordComponent") // A million requests a second cannot be boxed.
    record Offered(long firstRequest, long[] intendedNs, long sentNs, boolean heldBack, int site) implements RunEvent {
        public static final long NEVER_SENT = Long.MIN_VALUE;
    }

    /** Confirms, once, exactly the requests of an earlier {@link Offered}. Confirmations come in the order of time. */
    @SuppressWarnings("ArrayRecordComponent")
    record Confirmed(long firstRequest, long[] intendedNs, long atNs) implements RunEvent {}

    /**
     * A fault fired and was handed to the replicas.
     *
     * @param activation numbers the firings of all faults in the run
     */
    record FaultFired(int activation, String name, String kind, List<Integer> replicas, long plannedNs)
            implements RunEvent {}

    /** The replicas confirmed a step of an activation. A fault that was lifted at once may never be applied. */
    record FaultStepped(int activation, Step step, long atNs) implements RunEvent {}

    /** A live edit, which Faultline first saw at that time, asks for this step. */
    record FaultEdited(int activation, Step step, long seenNs) implements RunEvent {}

    /** {@code CHANGED} is a live edit of an active fault. */
    enum Step {
        APPLIED,
        CHANGED,
        LIFTED
    }

    /**
     * A memory fault's write to one replica, or its failure.
     *
     * @param atNs when it was ordered
     * @param position the last that the replica had delivered by then
     */
    record Injected(long atNs, int activation, long position, MemoryResult.Injection injection) implements RunEvent {}

    /** A client accepted a wrong reply, for the first time since the latest write of a memory fault. */
    record ClientMisled() implements RunEvent {}

    /** A majority reports a new view, the run's first included; or, with an empty leader, no majority agrees any more. */
    record LeaderSeen(long atNs, long view, OptionalInt leader) implements RunEvent {}

    /** A replica delivered a batch. After a restart it delivers earlier positions again; a snapshot skips some. */
    record Delivered(int replica, long position, int executed, long batchHash, long repliesHash) implements RunEvent {}

    record StateHashed(int replica, long position, long stateHash) implements RunEvent {}

    /** A check failed that compares the log with the clients, or that the application makes. */
    record Breach(Summary.Check check, @Nullable Long position, List<Integer> replicas, String message)
            implements RunEvent {}

    /** The algorithm may treat this replica as lying, so the safety check leaves out its later evidence. */
    record Distrusted(long atNs, int replica, String reason) implements RunEvent {}

    /** Some of a replica's evidence may be missing, so the safety check cannot finish. */
    record EvidenceLost(long atNs, int replica, String reason) implements RunEvent {}

    /** A load generator did not hand in all that it did, so the safety check cannot finish. */
    record GeneratorLost(int generator) implements RunEvent {}

    /** Use since the replica's previous sample, which was {@code spanNs} earlier. Memory is empty in simulation. */
    record Usage(
            long atNs,
            int replica,
            long spanNs,
            long cpuNs,
            OptionalLong memoryBytes,
            long sentBytes,
            long receivedBytes)
            implements RunEvent {}

    /** Messages of one type since the replica's previous sample. */
    record Traffic(long atNs, int replica, String type, long sent, long received, long omitted) implements RunEvent {}

    /** What a byzantine fault has done with one type of message since the last such event. Zero announces a deed. */
    record Lied(long atNs, int replica, String deed, String type, long count) implements RunEvent {}

    /** A replica, or the clients of one site. */
    record Placed(int node, boolean clients, @Nullable String region) implements RunEvent {}

    /** A probe from a node to a lower one and back. Jitter aside, it cannot be faster than {@code leastNs}. A {@code steady} link has no jitter, loss or limit to slow it. */
    record RoundTrip(long atNs, int node, int peer, long configuredNs, long leastNs, boolean steady, long measuredNs)
            implements RunEvent {}

    /** The calls of one type of handler since the replica's previous sample, and how long a random few of them took. */
    record Timed(long atNs, int replica, String type, long calls, List<Long> sampledNs) implements RunEvent {}

    /** The value of one of the algorithm's cells or metrics. */
    record Measured(long atNs, int replica, String name, long value) implements RunEvent {}

    /** A replica's process {@code started}, was {@code killed} by a fault, {@code exited}, {@code halted} or became {@code unreachable}. */
    record Lifecycle(long atNs, int replica, String change, String detail) implements RunEvent {}

    /** A pod of the replica has come up on this Kubernetes node. */
    record Hosted(long atNs, int replica, String host) implements RunEvent {}

    /** Node n is the orchestrator, and further generators follow it. */
    record SidecarRestarted(long atNs, int node, String sidecar) implements RunEvent {}

    /** The faults went beyond what the algorithm promises to tolerate. */
    record AssumptionsExceeded(long atNs, String reason) implements RunEvent {}

    /** A general protocol's goal holds for the first time. Only the simulator can tell. */
    record GoalReached(long atNs) implements RunEvent {}

    /** Something that makes the figures suspect. */
    record Warning(String text) implements RunEvent {}

    /** The run as it has happened so far, in place of any earlier one: {@code experiment.yaml}. */
    record Replayable(RunPlan plan) implements RunEvent {}

    /** Sent once a second: all that happened before this time is recorded. It dates the end of a run that is killed. */
    record Tick(long atNs) implements RunEvent {}

    /** No request is due from this time on. It is the run's real duration, unless it lies in the warm-up. */
    record LoadEnded(long atNs) implements RunEvent {}

    /** The last event. {@code drainedNs} is when the run stopped waiting for confirmations. */
    record Ended(long drainedNs, Ending ending, String detail) implements RunEvent {}

    /** Why a run ended. */
    enum Ending {
        /** Its duration passed, or it was told to stop. Interrupting a run that has no duration is such a stop. */
        COMPLETED,
        /** It was interrupted before its duration passed. */
        INTERRUPTED,
        /** The harness or a plug-in failed. */
        FAILED
    }
}

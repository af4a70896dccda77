package dev.faultline.algorithms.common;

import dev.faultline.algorithms.common.LedgerMessage.Status;
import dev.faultline.api.Context;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Which peers are in reach, and how far each says it is. Only progress may depend on this, never safety. */
public final class Peers {
    private final Context<?> context;
    private final int quorum;
    private final long silenceNanos;
    private final long[] heardAt;
    private final Status<?>[] statuses;

    Peers(Context<?> context, Settings settings, int quorum) {
        this.context = context;
        this.quorum = quorum;
        silenceNanos = Math.max(
                settings.leaderTimeout().toNanos() / 2, 3 * settings.tick().toNanos());
        // A new process has had no time to miss anybody.
        heardAt = new long[context.replicas()];
        Arrays.fill(heardAt, context.nanoTime());
        statuses = new Status<?>[context.replicas()];
        Arrays.fill(statuses, new Status<>(0, 0, 0, true));
    }

    /** Call it for every message: a heartbeat may wait behind large ones. */
    public void onHeard(int peer) {
        heardAt[peer] = context.nanoTime();
    }

    /** Whether a message came within half the {@code leaderTimeout}. A replica hears itself. */
    public boolean isHeard(int replica) {
        return replica == context.self() || context.nanoTime() - heardAt[replica] < silenceNanos;
    }

    public boolean hearsQuorum() {
        return IntStream.range(0, heardAt.length).filter(this::isHeard).count() >= quorum;
    }

    /** Whether the replica is heard, and says that it hears a quorum. */
    public boolean couldLead(int replica) {
        return replica == context.self() ? hearsQuorum() : isHeard(replica) && statuses[replica].hearsQuorum();
    }

    /** Draws a peer that is heard. */
    public OptionalInt pick() {
        return pick(heard(_ -> true));
    }

    /** Draws at random, so that a peer that boasts and never answers holds nothing up for long. */
    OptionalInt pick(int[] peers) {
        return peers.length == 0
                ? OptionalInt.empty()
                : OptionalInt.of(peers[context.random().nextInt(peers.length)]);
    }

    int[] heard(Predicate<Status<?>> condition) {
        return IntStream.range(0, heardAt.length)
                .filter(peer -> peer != context.self() && isHeard(peer) && condition.test(statuses[peer]))
                .toArray();
    }

    void onStatus(int peer, Status<?> status) {
        statuses[peer] = status;
    }

    /** The heights of the peers that are heard, lowest first. */
    long[] heights() {
        return IntStream.of(heard(_ -> true))
                .mapToLong(peer -> statuses[peer].height())
                .sorted()
                .toArray();
    }
}

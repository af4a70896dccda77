package dev.faultline.algorithms.common;

import dev.faultline.api.Context;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Which peers are in reach, and what each last said of itself. Only progress may depend on this, never safety.
 *
 * @param <S> the protocol's heartbeat
 */
public final class Peers<S extends Peers.Heartbeat> {
    public interface Heartbeat {
        boolean hearsQuorum();
    }

    private final Context<?> context;
    private final Settings settings;
    private final int quorum;
    private final long silenceNanos;
    private final long[] heardAt;
    private final List<S> statuses;

    /** @param unknown stands for a peer's heartbeat until its first has come */
    public Peers(Context<?> context, Settings settings, int quorum, S unknown) {
        this.context = context;
        this.settings = settings;
        this.quorum = quorum;
        silenceNanos = Math.max(
                settings.leaderTimeout().toNanos() / 2, 3 * settings.tick().toNanos());
        // A new process has had no time to miss anybody.
        heardAt = new long[context.replicas()];
        Arrays.fill(heardAt, context.nanoTime());
        statuses = new ArrayList<>(Collections.nCopies(context.replicas(), unknown));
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
        return replica == context.self()
                ? hearsQuorum()
                : isHeard(replica) && statuses.get(replica).hearsQuorum();
    }

    /** Waiting for each of f dead primaries in turn would take f timeouts, so this passes over them if it may. */
    public long viewAfter(long view) {
        long next = view + 1;
        if (!settings.skipSilentLeaders() || !hearsQuorum()) {
            return next;
        }
        return LongStream.range(next, next + context.replicas())
                .filter(later -> couldLead(settings.primaryOf(later)))
                .findFirst()
                .orElse(next);
    }

    /** Draws a peer that is heard, at random, so that one that boasts and never answers holds nothing up for long. */
    public OptionalInt pick(Predicate<S> isUseful) {
        int[] useful = heard(isUseful);
        return useful.length == 0
                ? OptionalInt.empty()
                : OptionalInt.of(useful[context.random().nextInt(useful.length)]);
    }

    public void onStatus(int peer, S status) {
        statuses.set(peer, status);
    }

    /** The peers that are heard and whose heartbeat meets the condition, in ascending order. */
    public int[] heard(Predicate<S> condition) {
        return IntStream.range(0, heardAt.length)
                .filter(peer -> peer != context.self() && isHeard(peer) && condition.test(statuses.get(peer)))
                .toArray();
    }

    /** What the peers that are heard say of one figure, lowest first. */
    long[] sorted(ToLongFunction<S> figure) {
        return IntStream.of(heard(_ -> true))
                .mapToLong(peer -> figure.applyAsLong(statuses.get(peer)))
                .sorted()
                .toArray();
    }
}

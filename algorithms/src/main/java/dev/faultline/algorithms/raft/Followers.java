package dev.faultline.algorithms.raft;

import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.raft.Message.Accepted;
import dev.faultline.algorithms.raft.Message.AppendEntries;
import dev.faultline.algorithms.raft.Message.Entry;
import dev.faultline.algorithms.raft.Message.InstallSnapshot;
import dev.faultline.algorithms.raft.Message.Rejected;
import dev.faultline.api.BroadcastContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the leader of one term knows of its followers, and sends them. It sends ahead without waiting for replies. Links
 * keep their order, so the next message after a lost one, a heartbeat at the latest, is rejected, and the leader goes back.
 */
final class Followers {
    private static final class Follower {
        final int id;

        /** The last index of each message with entries that awaits its reply. */
        final Deque<Long> inFlight = new ArrayDeque<>();

        long nextIndex;
        long matchIndex;
        long attempt;
        long heardAt;

        Follower(int id, long nextIndex, long now) {
            this.id = id;
            this.nextIndex = nextIndex;
            heardAt = now;
        }
    }

    private final BroadcastContext<Message> context;
    private final Settings settings;
    private final Log log;
    private final long term;
    private final List<Follower> followers = new ArrayList<>();

    /** The highest index that a majority has stored, and how many followers have stored more. */
    private long stored;

    private int beyondStored;

    /** The log's last index when all followers were last sent what they have room for. */
    private long replicatedTo = -1;

    Followers(BroadcastContext<Message> context, Settings settings, Log log, long term) {
        this.context = context;
        this.settings = settings;
        this.log = log;
        this.term = term;
        for (int id = 0; id < context.replicas(); id++) {
            if (id != context.self()) {
                followers.add(new Follower(id, log.lastIndex() + 1, context.nanoTime()));
            }
        }
    }

    /** Sends all followers any new entries. */
    void replicate() {
        if (replicatedTo != log.lastIndex()) {
            replicatedTo = log.lastIndex();
            followers.forEach(this::replicate);
        }
    }

    /** For a follower whose reply may have made room. */
    void replicateTo(int id) {
        replicate(followerOf(id));
    }

    /** Sends the entries that it has not been sent, as far as its pipeline has room. */
    private void replicate(Follower follower) {
        while (!needsSnapshot(follower)
                && follower.nextIndex <= log.lastIndex()
                && follower.inFlight.size() < settings.pipeline()) {
            append(follower, log.slice(follower.nextIndex, settings.maxBatchBytes()));
            follower.inFlight.addLast(follower.nextIndex - 1);
        }
    }

    void sendHeartbeats() {
        for (Follower follower : followers) {
            if (needsSnapshot(follower)) {
                context.send(follower.id, new InstallSnapshot(term, log.idAt(log.baseIndex())));
            } else {
                append(follower, List.of());
            }
        }
    }

    private void append(Follower follower, List<Entry> entries) {
        context.send(
                follower.id,
                new AppendEntries(
                        term, log.idAt(follower.nextIndex - 1), entries, context.delivered(), follower.attempt));
        follower.nextIndex += entries.size();
    }

    private boolean needsSnapshot(Follower follower) {
        return follower.nextIndex <= log.baseIndex();
    }

    void onAccepted(int from, Accepted reply) {
        Follower follower = heardFrom(from);
        // A reply can name an index beyond the log only after a replica has lost its storage.
        long matched = Math.min(reply.matchIndex(), log.lastIndex());
        if (follower.matchIndex <= stored && matched > stored) {
            beyondStored++;
        }
        follower.matchIndex = Math.max(follower.matchIndex, matched);
        follower.nextIndex = Math.max(follower.nextIndex, matched + 1);
        while (!follower.inFlight.isEmpty() && follower.inFlight.getFirst() <= matched) {
            follower.inFlight.removeFirst();
        }
    }

    void onRejected(int from, Rejected reply) {
        Follower follower = heardFrom(from);
        // One loss makes the follower reject all that was in flight behind it, and the leader goes back only once.
        if (reply.attempt() == follower.attempt) {
            follower.attempt++;
            follower.nextIndex = reply.nextIndex();
            follower.inFlight.clear();
        }
    }

    private Follower followerOf(int id) {
        return followers.get(id < context.self() ? id : id - 1);
    }

    private Follower heardFrom(int id) {
        Follower follower = followerOf(id);
        follower.heardAt = context.nanoTime();
        return follower;
    }

    /** The highest index that a majority has stored. The leader's own entries are durable before they leave. */
    long storedByMajority() {
        // Most replies complete no majority, and those must not cost more with more replicas.
        if (1 + beyondStored >= settings.quorums().majority()) {
            long[] indexes = new long[context.replicas()];
            Arrays.setAll(indexes, i -> i < followers.size() ? followers.get(i).matchIndex : log.lastIndex());
            Arrays.sort(indexes);
            stored = indexes[indexes.length - settings.quorums().majority()];
            beyondStored = 0;
            for (Follower follower : followers) {
                beyondStored += follower.matchIndex > stored ? 1 : 0;
            }
        }
        return stored;
    }

    boolean majorityHeardWithin(long nanos) {
        return 1 + heardWithin(nanos).count() >= settings.quorums().majority();
    }

    /** The lowest index from which a follower that still answers is catching up. */
    long lowestNeeded(long nanos) {
        return heardWithin(nanos)
                .mapToLong(follower -> follower.matchIndex)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private Stream<Follower> heardWithin(long nanos) {
        long now = context.nanoTime();
        return followers.stream().filter(follower -> now - follower.heardAt < nanos);
    }
}

package dev.faultline.algorithms.raft;

import dev.faultline.algorithms.common.CheckpointId;
import dev.faultline.algorithms.common.SnapshotSource;
import dev.faultline.api.Batch;
import java.util.List;

/** Raft's messages. Each carries its sender's current term. */
public sealed interface Message {
    long term();

    /** The answer to anything from an earlier term. */
    record Outdated(long term) implements Message {}

    /** Asks whether the receiver would vote for the sender in {@code term + 1}. */
    record PreVote(long term, EntryId last) implements Message {}

    record PreVoteReply(long term, boolean granted) implements Message {}

    record RequestVote(long term, EntryId last) implements Message {}

    record VoteReply(long term, boolean granted) implements Message {}

    /**
     * Without entries it is a heartbeat.
     *
     * @param attempt counts how often the leader has gone back in this follower's log
     */
    record AppendEntries(long term, EntryId previous, List<Entry> entries, long leaderCommit, long attempt)
            implements Message {}

    /** The sender's log equals the leader's up to {@code matchIndex}. */
    record Accepted(long term, long matchIndex) implements Message {}

    /** The sender lacks the previous entry, and suggests where to go on. */
    record Rejected(long term, long attempt, long nextIndex) implements Message {}

    /** The leader has discarded its log up to {@code base}, so a follower that lacks that entry needs its snapshot. */
    record InstallSnapshot(long term, EntryId base) implements Message {}

    record FetchSnapshot(long term, SnapshotSource.Request request) implements Message {}

    /** Its term keeps the receiver from showing an earlier leader, as committed, entries which that leader lacks. */
    record SnapshotPart(long term, SnapshotSource.Part<CheckpointId> part) implements Message {}

    record Entry(long term, Batch batch) {}

    /** Two logs that have an entry with the same id are equal up to it. */
    record EntryId(long term, long index) {
        boolean isAtLeastAsCurrentAs(EntryId other) {
            return term != other.term ? term > other.term : index >= other.index;
        }
    }
}

package dev.faultline.algorithms.raft;

import dev.faultline.algorithms.raft.Message.Entry;
import dev.faultline.algorithms.raft.Message.EntryId;
import dev.faultline.api.Batch;
import dev.faultline.api.Bundle;
import dev.faultline.api.Context;
import dev.faultline.api.DurableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The durable log. It starts at its base, a committed entry that a snapshot covers and that is kept for its term. */
final class Log {
    private final DurableMap<Entry> entries;
    private long base;
    private long last;
    private long bytes;

    Log(Context<?> context) {
        entries = context.durableMap("log", Entry.class);
        entries.entries().values().forEach(entry -> bytes += weightOf(entry));
        if (entries.entries().isEmpty()) {
            restartAt(new EntryId(0, 0));
        }
        base = entries.entries().firstKey();
        last = entries.entries().lastKey();
    }

    long baseIndex() {
        return base;
    }

    long lastIndex() {
        return last;
    }

    /** For an index from the base to the last. */
    Entry get(long index) {
        return Objects.requireNonNull(entries.get(index));
    }

    EntryId idAt(long index) {
        return new EntryId(get(index).term(), index);
    }

    EntryId lastId() {
        return idAt(last);
    }

    /** Whether the log has or had this entry of a leader's. What was discarded is committed, so every leader has it. */
    boolean contains(EntryId id) {
        return id.index() < base || (id.index() <= last && get(id.index()).term() == id.term());
    }

    void append(Entry entry) {
        entries.put(++last, entry);
        bytes += weightOf(entry);
    }

    /** Adds a leader's entries after an index that matches. Only a real conflict removes anything. */
    void merge(long previous, List<Entry> added) {
        long index = previous;
        for (Entry entry : added) {
            index++;
            if (index > base && !contains(new EntryId(entry.term(), index))) {
                remove(index, last + 1);
                last = index - 1;
                append(entry);
            }
        }
    }

    /** Where a leader whose entry at {@code missing} is not here should go on: a whole conflicting term is skipped. */
    long retryIndex(long missing, long committed) {
        if (missing > last) {
            return last + 1;
        }
        long index = missing;
        while (index - 1 > committed && get(index - 1).term() == get(missing).term()) {
            index--;
        }
        return index;
    }

    /** The entries from an index on: as many as fit in {@code maxBytes}, but at least one if there is any. */
    List<Entry> slice(long from, int maxBytes) {
        var slice = new ArrayList<Entry>();
        long room = maxBytes;
        for (long index = from; index <= last; index++) {
            Entry entry = get(index);
            room -= weightOf(entry);
            if (room < 0 && !slice.isEmpty()) {
                break;
            }
            slice.add(entry);
        }
        return slice;
    }

    void discardBefore(long index) {
        remove(base, index);
        base = Math.max(base, index);
    }

    /** Discards the oldest entries until the log fits in {@code maxBytes}, but none from {@code kept} on. */
    void shrinkTo(long maxBytes, long kept) {
        long index = base;
        for (long excess = bytes - maxBytes; excess > 0 && index < kept; index++) {
            excess -= weightOf(get(index));
        }
        discardBefore(index);
    }

    /** Replaces the whole log with the last entry of a snapshot. */
    void restartAt(EntryId id) {
        remove(0, Long.MAX_VALUE);
        base = id.index();
        last = base - 1;
        append(new Entry(id.term(), Batch.EMPTY));
    }

    private void remove(long from, long to) {
        if (from < to) {
            entries.entries().subMap(from, to).values().forEach(entry -> bytes -= weightOf(entry));
            entries.removeRange(from, to);
        }
    }

    private static long weightOf(Entry entry) {
        return Bundle.OVERHEAD_BYTES + entry.batch().weight();
    }
}

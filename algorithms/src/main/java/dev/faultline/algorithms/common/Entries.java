package dev.faultline.algorithms.common;

import dev.faultline.algorithms.common.LedgerMessage.Entry;
import dev.faultline.api.Batch;
import dev.faultline.api.Context;
import dev.faultline.api.Digest;
import dev.faultline.api.DurableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;

/** A ledger's entries in storage, by height from one. Those above {@link #trimmed()} are there without a gap. */
final class Entries<C extends Record> {
    private static final int MOST_PER_ANSWER = 1024;
    private static final int ANSWER_BYTES = 4 << 20;

    private record Batches(List<Batch> batches) {}

    private record Content(Digest cursor, List<Batch> batches) {}

    private final Context<?> context;
    private final C genesis;
    private final DurableMap<Batches> batches;

    /** Also has the cursor at {@link #trimmed()}. */
    private final DurableMap<C> cursors;

    private long bytes;

    @SuppressWarnings("unchecked") // A record's class is final.
    Entries(Context<?> context, C genesis) {
        this.context = context;
        this.genesis = genesis;
        batches = context.durableMap("ledger batches", Batches.class);
        cursors = context.durableMap("ledger cursors", (Class<C>) genesis.getClass());
        bytes = batches.entries().values().stream()
                .mapToLong(kept -> bytesOf(kept.batches()))
                .sum();
    }

    long height() {
        return cursors.entries().isEmpty() ? 0 : cursors.entries().lastKey();
    }

    long trimmed() {
        return batches.entries().isEmpty() ? height() : batches.entries().firstKey() - 1;
    }

    long bytes() {
        return bytes;
    }

    C cursorAt(long height) {
        return height == 0 ? genesis : Objects.requireNonNull(cursors.get(height));
    }

    List<Batch> batchesAt(long height) {
        return Objects.requireNonNull(batches.get(height)).batches();
    }

    void add(C cursor, List<Batch> decided) {
        long height = height() + 1;
        cursors.put(height, cursor);
        batches.put(height, new Batches(decided));
        bytes += bytesOf(decided);
    }

    /** As many as make one answer to a peer. Correct replicas stop at the same entry, if they have it. */
    List<Entry<C>> from(long first) {
        var found = new ArrayList<Entry<C>>();
        long room = ANSWER_BYTES;
        for (long at = first; batches.get(at) != null && room > 0 && found.size() < MOST_PER_ANSWER; at++) {
            found.add(new Entry<>(cursorAt(at), batchesAt(at)));
            room -= bytesOf(batchesAt(at));
        }
        return found;
    }

    Digest digestOf(Entry<C> entry) {
        return context.digest(new Content(context.digest(entry.cursor()), entry.batches()));
    }

    /** Drops the oldest entries, for as long as the condition holds for their heights. */
    void trimWhile(LongPredicate isSpare) {
        long last = trimmed();
        while (last < height() && isSpare.test(last + 1)) {
            bytes -= bytesOf(batchesAt(++last));
        }
        batches.removeRange(0, last + 1);
        cursors.removeRange(0, last);
    }

    /** Drops all entries, and goes on from a later height. */
    void skipTo(long height, C cursor) {
        trimWhile(_ -> true);
        cursors.removeRange(0, height);
        cursors.put(height, cursor);
    }

    static long bytesOf(List<Batch> batches) {
        return batches.stream().mapToLong(Batch::weight).sum();
    }
}

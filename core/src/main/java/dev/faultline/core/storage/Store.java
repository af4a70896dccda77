package dev.faultline.core.storage;

import dev.faultline.api.Bytes;
import dev.faultline.api.DurableMap;
import dev.faultline.core.codec.Codec;
import dev.faultline.core.codec.Encodings;
import dev.faultline.core.codec.Pieces;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Named, sorted tables in a {@link Journal}. The changes of one turn are one entry, so a crash keeps all or none. The
 * journal stays within about twice the live data, since what is still alive in its oldest segment moves to the newest.
 */
public final class Store {
    /** Roughly what the journal spends on a change beside its value. */
    private static final int CHANGE_BYTES = 48;

    private static final int RECENT = 32;

    private sealed interface Change {}

    /** In the journal its value follows it, as {@link Bytes}. */
    private record Put(String table, long key) implements Change {}

    private record Remove(String table, long from, long to) implements Change {}

    private static final Codec<Change> CHANGES = Codec.of(Change.class);
    private static final Codec<Bytes> VALUES = Codec.of(Bytes.class);

    private static final class Slot {
        final int bytes;

        /** Once its table is open, this encodes the value again, so that it is not in memory twice. */
        Supplier<Bytes> encoded;

        int segment = Integer.MAX_VALUE;

        Slot(int valueBytes, Supplier<Bytes> encoded) {
            bytes = CHANGE_BYTES + valueBytes;
            this.encoded = encoded;
        }
    }

    private static final class Segment {
        final int number;
        long bytes;

        Segment(int number) {
            this.number = number;
        }
    }

    private final Journal journal;
    private final Map<String, NavigableMap<Long, Slot>> tables = new TreeMap<>();
    private final Set<String> open = new HashSet<>();
    private final Encodings changes = new Encodings();
    private final List<Slot> unplaced = new ArrayList<>();
    private final Deque<Segment> segments = new ArrayDeque<>();
    private long journalBytes;
    private long liveBytes;

    public Store(Journal journal) {
        this.journal = journal;
        journal.replay((entry, segment) -> {
            int bytes = entry.remaining();
            while (entry.hasRemaining()) {
                switch (CHANGES.decodeNext(entry)) {
                    case Put put -> {
                        Bytes value = VALUES.decodeNext(entry);
                        fill(slotsOf(put.table()), put.key(), new Slot(value.length(), () -> value));
                    }
                    case Remove remove -> apply(remove);
                }
            }
            place(segment, bytes);
        });
    }

    public boolean isEmpty() {
        return liveBytes == 0;
    }

    /** Empties all tables but those named. No other may be open. */
    public void wipeExcept(Set<String> spared) {
        tables.forEach((name, slots) -> {
            if (!spared.contains(name) && !slots.isEmpty()) {
                change(new Remove(name, Long.MIN_VALUE, Long.MAX_VALUE));
            }
        });
    }

    public <V> DurableMap<V> open(String name, Class<V> valueType) {
        if (!open.add(name)) {
            throw new IllegalArgumentException(name + " is open already; keep the first one");
        }
        return new Table<>(name, Codec.of(valueType));
    }

    /** A journal that replays what this store holds at that moment, and forgets what is appended. */
    public Journal copy() {
        return new Journal() {
            @Override
            public void replay(ObjIntConsumer<ByteBuffer> reader) {
                tables.forEach((name, slots) -> slots.forEach((key, slot) -> {
                    var entry = new Encodings();
                    write(entry, new Put(name, key), slot);
                    reader.accept(entry.take().joined(), 0);
                }));
            }

            @Override
            public int append(Pieces entry) {
                return 0;
            }

            @Override
            public void dropBelow(int segment) {}
        };
    }

    /** Makes the changes since the last call durable. */
    public void commit() {
        if (changes.isEmpty()) {
            return;
        }
        append();
        if (segments.size() > 1 && journalBytes > 2 * liveBytes) {
            moveOutOf(segments.getFirst().number);
            journalBytes -= segments.removeFirst().bytes;
            journal.dropBelow(segments.getFirst().number);
        }
    }

    private void moveOutOf(int segment) {
        tables.forEach((name, slots) -> slots.forEach((key, slot) -> {
            if (slot.segment == segment) {
                write(changes, new Put(name, key), slot);
                unplaced.add(slot);
            }
        }));
        if (!changes.isEmpty()) {
            append();
        }
    }

    private static void write(Encodings entry, Put put, Slot slot) {
        entry.append(CHANGES, put);
        entry.append(VALUES, slot.encoded.get());
    }

    private void append() {
        Pieces entry = changes.take();
        place(journal.append(entry), entry.length());
    }

    private void place(int segment, long entryBytes) {
        unplaced.forEach(slot -> slot.segment = segment);
        unplaced.clear();
        if (segments.isEmpty() || segments.getLast().number != segment) {
            segments.addLast(new Segment(segment));
        }
        segments.getLast().bytes += entryBytes;
        journalBytes += entryBytes;
    }

    private void change(Remove remove) {
        changes.append(CHANGES, remove);
        apply(remove);
    }

    private void fill(Map<Long, Slot> slots, Long key, Slot slot) {
        unplaced.add(slot);
        Slot replaced = slots.put(key, slot);
        liveBytes += slot.bytes - (replaced == null ? 0 : replaced.bytes);
    }

    private void apply(Remove remove) {
        Collection<Slot> removed =
                slotsOf(remove.table()).subMap(remove.from(), remove.to()).values();
        removed.forEach(slot -> liveBytes -= slot.bytes);
        removed.clear();
    }

    private NavigableMap<Long, Slot> slotsOf(String table) {
        return tables.computeIfAbsent(table, _ -> new TreeMap<>());
    }

    private final class Table<V> implements DurableMap<V> {
        private final String name;
        private final Codec<V> codec;
        private final Map<Long, Slot> slots;
        private final NavigableMap<Long, V> values = new TreeMap<>();

        /** The values last put, each at the low bits of its key. A log is read mostly near its end. */
        private final List<@Nullable V> recent = new ArrayList<>(Collections.<@Nullable V>nCopies(RECENT, null));

        private final long[] recentKeys = new long[RECENT];

        Table(String name, Codec<V> codec) {
            this.name = name;
            this.codec = codec;
            slots = slotsOf(name);
            slots.forEach((key, slot) -> {
                V value = codec.decode(slot.encoded.get().asBuffer());
                slot.encoded = encoding(value);
                keep(key, value);
            });
        }

        private Supplier<Bytes> encoding(V value) {
            return () -> Bytes.wrap(codec.encode(value));
        }

        private void keep(Long key, V value) {
            values.put(key, value);
            recent.set(placeOf(key), value);
            recentKeys[placeOf(key)] = key;
        }

        @Override
        public @Nullable V get(long key) {
            V value = recent.get(placeOf(key));
            return value != null && recentKeys[placeOf(key)] == key ? value : values.get(key);
        }

        private static int placeOf(long key) {
            return (int) key & (RECENT - 1);
        }

        @Override
        public void put(long key, V value) {
            if (key == Long.MAX_VALUE) {
                throw new IllegalArgumentException("no range could remove the key Long.MAX_VALUE from " + name);
            }
            changes.append(CHANGES, new Put(name, key));
            Long boxed = key;
            fill(slots, boxed, new Slot(changes.appendAsBytes(codec, value), encoding(value)));
            keep(boxed, value);
        }

        @Override
        public void removeRange(long from, long to) {
            if (from < to && !values.subMap(from, to).isEmpty()) {
                values.subMap(from, to).clear();
                for (int place = 0; place < RECENT; place++) {
                    if (recentKeys[place] >= from && recentKeys[place] < to) {
                        recent.set(place, null);
                    }
                }
                change(new Remove(name, from, to));
            }
        }

        @Override
        public NavigableMap<Long, V> entries() {
            return Collections.unmodifiableNavigableMap(values);
        }
    }
}

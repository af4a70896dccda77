package dev.faultline.core.storage;

import dev.faultline.core.codec.Pieces;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.ObjIntConsumer;

/** A journal for a simulated replica: it outlives the replica's crashes, but not the JVM. */
public final class MemoryJournal implements Journal {
    private record Stored(Pieces entry, int segment) {}

    private final int segmentBytes;
    private final Deque<Stored> entries = new ArrayDeque<>();
    private int segment;
    private long filled;

    public MemoryJournal(int segmentBytes) {
        this.segmentBytes = segmentBytes;
    }

    @Override
    public void replay(ObjIntConsumer<ByteBuffer> reader) {
        entries.forEach(stored -> reader.accept(stored.entry().joined(), stored.segment()));
    }

    @Override
    public int append(Pieces entry) {
        if (filled >= segmentBytes) {
            segment++;
            filled = 0;
        }
        filled += entry.length();
        entries.addLast(new Stored(entry, segment));
        return segment;
    }

    @Override
    public void dropBelow(int kept) {
        while (!entries.isEmpty() && entries.getFirst().segment() < kept) {
            entries.removeFirst();
        }
    }
}

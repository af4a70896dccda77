package dev.faultline.replica;

import dev.faultline.core.Clock;
import dev.faultline.core.codec.Pieces;
import dev.faultline.core.storage.Journal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A journal with one {@link SegmentFile} for each segment. What was written survives the process; with {@link #sync}, the
 * machine too.
 */
final class FileJournal implements Journal, AutoCloseable {
    static final int SEGMENT_BYTES = 32 << 20;

    /** Writing over a dropped segment costs a third of writing a new file, whose pages the kernel must find and later free. */
    private static final int MOST_SPARES = 4;

    /** Linux writes a file to the disk 30 s after it was first changed, which would show as a dip in the throughput. */
    static final Duration REUSABLE_FOR = Duration.ofSeconds(10);

    private static final int BUFFER_BYTES = 256 << 10;
    private static final String SEGMENT = ".segment";
    private static final String SPARE = ".spare";

    private final Path folder;
    private final int segmentBytes;
    private final boolean synced;
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private final Clock clock;
    private final Deque<Integer> spares = new ArrayDeque<>();

    /** When this process made the file of a segment or a spare. */
    private final Map<Integer, Long> madeAt = new HashMap<>();

    private int oldest;
    private int newest;
    private @Nullable SegmentFile file;

    /** @param synced whether the caller will {@link #sync}, so that the making and deleting of files must be safe too */
    FileJournal(Path folder, int segmentBytes, boolean synced, Clock clock) throws IOException {
        this.clock = clock;
        this.synced = synced;
        this.folder = folder;
        this.segmentBytes = segmentBytes;
        for (int spare : numbered(SPARE)) {
            Files.delete(path(spare, SPARE));
        }
        List<Integer> segments = numbered(SEGMENT);
        if (segments.isEmpty()) {
            Files.createFile(path(0, SEGMENT));
            madeAt.put(0, clock.nanoTime());
        } else {
            oldest = segments.getFirst();
            newest = segments.getLast();
        }
    }

    private List<Integer> numbered(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(path -> path.getFileName().toString())
                    .filter(name -> name.endsWith(suffix))
                    .map(name -> Integer.parseInt(name, 0, name.length() - suffix.length(), 10))
                    .sorted()
                    .toList();
        }
    }

    @Override
    public synchronized void replay(ObjIntConsumer<ByteBuffer> reader) {
        try {
            SegmentFile.Fill fill = SegmentFile.Fill.NONE;
            for (int segment = oldest; segment <= newest; segment++) {
                fill = replay(segment, reader);
            }
            file = new SegmentFile(path(newest, SEGMENT), fill, buffer);
            file.dropTail();
            syncNames();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the journal in " + folder + ": " + e.getMessage(), e);
        }
    }

    private SegmentFile.Fill replay(int segment, ObjIntConsumer<ByteBuffer> reader) throws IOException {
        Path path = path(segment, SEGMENT);
        if (!Files.exists(path)) {
            throw SegmentFile.damaged(path, "it is missing");
        }
        return SegmentFile.read(path, segment == newest, entry -> reader.accept(entry, segment));
    }

    @Override
    public int append(Pieces entry) {
        try {
            if (file().end() >= segmentBytes) {
                beginSegment();
            }
            file().append(entry);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + path(newest, SEGMENT) + ": " + e.getMessage(), e);
        }
        return newest;
    }

    private synchronized void beginSegment() throws IOException {
        if (synced) {
            sync();
        }
        file().close();
        Path next = path(++newest, SEGMENT);
        while (!spares.isEmpty() && !isYoung(spares.getFirst())) {
            delete(spares.removeFirst(), SPARE);
        }
        Integer spare = spares.pollFirst();
        Path reused = spare == null ? next : path(spare, SPARE);
        madeAt.put(newest, Objects.requireNonNullElseGet(madeAt.remove(spare), clock::nanoTime));
        // A spare is emptied under its old name, so that no kill leaves its old entries in the journal.
        file = new SegmentFile(reused, SegmentFile.Fill.NONE, buffer);
        Files.move(reused, next);
        syncNames();
    }

    private boolean isYoung(int number) {
        Long made = madeAt.get(number);
        return made != null && clock.nanoTime() - made < REUSABLE_FOR.toNanos();
    }

    private void delete(int number, String suffix) throws IOException {
        Files.delete(path(number, suffix));
        madeAt.remove(number);
    }

    private void syncNames() throws IOException {
        if (synced) {
            try (FileChannel names = FileChannel.open(folder)) {
                names.force(true);
            }
        }
    }

    /** Returns when all that was appended is on the disk. For any thread. */
    synchronized void sync() {
        try {
            file().sync();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot sync " + path(newest, SEGMENT) + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void dropBelow(int segment) {
        if (synced) {
            // What was moved out of those segments must reach the disk first.
            sync();
        }
        try {
            for (; oldest < Math.min(segment, newest); oldest++) {
                // After a loss of power, a reused file could have its new mark and its old bytes.
                if (synced || spares.size() >= MOST_SPARES || !isYoung(oldest)) {
                    delete(oldest, SEGMENT);
                } else {
                    Files.move(path(oldest, SEGMENT), path(oldest, SPARE));
                    spares.addLast(oldest);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot shorten the journal in " + folder + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private SegmentFile file() {
        return Objects.requireNonNull(file, "a journal is replayed first");
    }

    private Path path(int number, String suffix) {
        return folder.resolve(number + suffix);
    }
}

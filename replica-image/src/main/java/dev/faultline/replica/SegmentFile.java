package dev.faultline.replica;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.faultline.api.Bytes;
import dev.faultline.core.codec.Pieces;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * Appends to one file of a journal, and reads one back.
 *
 * <p>The file begins with a mark: where its entries end, and the checksum of that. The mark moves after an entry is written,
 * so a kill leaves the entry whole or beyond the mark, and what an earlier use left in the file is never read.
 *
 * <p>An entry is its pieces, a zero and a checksum. A piece is its length and its bytes, or -n for the file's n-th large
 * piece again: an algorithm that stores a batch once proposed and once decided then writes it once.
 */
final class SegmentFile implements Closeable {
    private static final int MARK_BYTES = Long.BYTES + Integer.BYTES;
    private static final int END_OF_ENTRY = 0;

    /** How far a file is filled. */
    record Fill(long end, int largePieces) {
        static final Fill NONE = new Fill(MARK_BYTES, 0);
    }

    /** Weak, or the heap would keep a whole file's worth of batches and snapshots that the algorithm has dropped. */
    private record Written(WeakReference<Bytes> piece, int number) {}

    private final FileChannel channel;
    private final ByteBuffer buffer;
    private final CRC32C checksum = new CRC32C();

    /** By identity hash. Of two pieces that share one, the earlier is written again. */
    private final Map<Integer, Written> written = new HashMap<>();

    private long end;
    private int largePieces;

    /**
     * Goes on after the fill, and forgets whatever else the file holds.
     *
     * @param buffer direct, and this file's until it is closed
     */
    SegmentFile(Path path, Fill fill, ByteBuffer buffer) throws IOException {
        channel = FileChannel.open(path, CREATE, WRITE);
        this.buffer = buffer.clear();
        end = fill.end();
        largePieces = fill.largePieces();
        moveMark();
    }

    long end() {
        return end;
    }

    void append(Pieces entry) throws IOException {
        checksum.reset();
        for (Bytes piece : entry.inOrder()) {
            Written known = Pieces.isLarge(piece) ? written.get(System.identityHashCode(piece)) : null;
            if (known != null && known.piece().refersTo(piece)) {
                putInt(-known.number());
            } else if (piece.length() > 0) {
                put(piece);
            }
        }
        putInt(END_OF_ENTRY);
        checksum.update(buffer.slice(0, buffer.position()));
        buffer.putInt((int) checksum.getValue());
        end += writeBuffer(end);
        moveMark();
    }

    private void put(Bytes piece) throws IOException {
        if (Pieces.isLarge(piece)) {
            written.put(System.identityHashCode(piece), new Written(new WeakReference<>(piece), ++largePieces));
        }
        putInt(piece.length());
        ByteBuffer rest = piece.asBuffer();
        while (rest.hasRemaining()) {
            int count = Math.min(rest.remaining(), makeRoom());
            buffer.put(rest.slice(rest.position(), count));
            rest.position(rest.position() + count);
        }
    }

    private void putInt(int value) throws IOException {
        makeRoom();
        buffer.putInt(value);
    }

    /** Returns how many bytes fit now, at least an int's. One more int always fits, for the checksum. */
    private int makeRoom() throws IOException {
        if (buffer.remaining() < 2 * Integer.BYTES) {
            checksum.update(buffer.slice(0, buffer.position()));
            end += writeBuffer(end);
        }
        return buffer.remaining() - Integer.BYTES;
    }

    private void moveMark() throws IOException {
        checksum.reset();
        checksum.update(buffer.putLong(end).slice(0, Long.BYTES));
        buffer.putInt((int) checksum.getValue());
        writeBuffer(0);
    }

    private int writeBuffer(long at) throws IOException {
        int length = buffer.flip().remaining();
        while (buffer.hasRemaining()) {
            channel.write(buffer, at + buffer.position());
        }
        buffer.clear();
        return length;
    }

    /** Makes the file end at its mark, so that a loss of power can only cut it short. */
    void dropTail() throws IOException {
        channel.truncate(end);
    }

    void sync() throws IOException {
        channel.force(false);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    /**
     * Passes each whole entry to the reader.
     *
     * @param mayBeCut whether the file may end before its mark, as a loss of power can leave the newest one
     */
    static Fill read(Path path, boolean mayBeCut, Consumer<ByteBuffer> reader) throws IOException {
        var sum = new CRC32C();
        Fill fill = Fill.NONE;
        try (var in = new DataInputStream(
                new CheckedInputStream(new BufferedInputStream(Files.newInputStream(path), 1 << 16), sum))) {
            long mark = in.readLong();
            if ((int) sum.getValue() != in.readInt()) {
                throw damaged(path, "its mark fails its checksum");
            }
            var large = new ArrayList<Bytes>();
            while (fill.end() < mark) {
                sum.reset();
                List<Bytes> pieces = new ArrayList<>();
                long at = fill.end() + 2 * Integer.BYTES;
                for (int head = in.readInt(); head != END_OF_ENTRY; head = in.readInt()) {
                    at += Integer.BYTES + (long) Math.max(0, head);
                    if (at > mark || head < -large.size()) {
                        throw damaged(path, "the entry at byte " + fill.end() + " has a bad length");
                    }
                    pieces.add(head < 0 ? large.get(-head - 1) : readPiece(in, head, large));
                }
                if ((int) sum.getValue() != in.readInt()) {
                    throw damaged(path, "the entry at byte " + fill.end() + " fails its checksum");
                }
                reader.accept(new Pieces(pieces).joined());
                fill = new Fill(at, large.size());
            }
        } catch (EOFException _) {
            if (!mayBeCut) {
                throw damaged(path, "the entry at byte " + fill.end() + " is cut short");
            }
        }
        return fill;
    }

    private static Bytes readPiece(DataInputStream in, int length, List<Bytes> large) throws IOException {
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        Bytes piece = Bytes.wrap(bytes);
        if (Pieces.isLarge(piece)) {
            large.add(piece);
        }
        return piece;
    }

    static IllegalStateException damaged(Path path, String how) {
        return new IllegalStateException("the journal's file " + path + " is damaged: " + how);
    }
}

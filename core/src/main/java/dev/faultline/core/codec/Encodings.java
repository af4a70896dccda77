package dev.faultline.core.codec;

import dev.faultline.api.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Values encoded one after another, in a space that is used again. For one thread. */
public final class Encodings {
    /** Large bytes that belong at this place among the small ones. */
    private record Inset(int place, Bytes bytes) {}

    private final List<Inset> insets = new ArrayList<>();
    private final Sink sink = new Insetting();
    private Sink.Writing small = new Sink.Writing();
    private int insetBytes;

    /** {@link Codec#decodeNext} reads it back. */
    public <T> void append(Codec<T> codec, T value) {
        codec.coder().write(sink, value);
    }

    /** Appends the encoding as {@link Bytes} would hold it, and returns its length. */
    public <T> int appendAsBytes(Codec<T> codec, T value) {
        int prefix = small.length();
        small.putInt(0);
        int start = small.length() + insetBytes;
        append(codec, value);
        int length = Math.addExact(small.length(), insetBytes) - start;
        small.written().putInt(prefix, length);
        return length;
    }

    public boolean isEmpty() {
        return small.length() == 0;
    }

    /** Returns all that was appended since the last call. */
    public Pieces take() {
        ByteBuffer written = small.written();
        var pieces = new ArrayList<Bytes>(2 * insets.size() + 1);
        for (Inset inset : insets) {
            pieces.add(Bytes.read(written, inset.place() - written.position()));
            pieces.add(inset.bytes());
        }
        pieces.add(Bytes.read(written, written.remaining()));
        insets.clear();
        insetBytes = 0;
        small = small.emptied();
        return new Pieces(pieces);
    }

    final class Insetting implements Sink {
        @Override
        public void putByte(int value) {
            small.putByte(value);
        }

        @Override
        public void putInt(int value) {
            small.putInt(value);
        }

        @Override
        public void putLong(long value) {
            small.putLong(value);
        }

        @Override
        public void putBytes(Bytes value) {
            if (Pieces.isLarge(value)) {
                small.putInt(value.length());
                insets.add(new Inset(small.length(), value));
                insetBytes = Math.addExact(insetBytes, value.length());
            } else {
                small.putBytes(value);
            }
        }
    }
}

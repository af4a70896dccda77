package dev.faultline.core.codec;

import java.nio.ByteBuffer;

/** Values encoded one after another, in a space that is used again. For one thread. */
public final class Encodings {
    private Sink.Writing sink = new Sink.Writing();

    /** {@link Codec#decodeNext} reads it back. Returns the length of the encoding. */
    public <T> int append(Codec<T> codec, T value) {
        return sink.append(codec.coder(), value);
    }

    /** Appends the encoding as {@link dev.faultline.api.Bytes} would hold it, and returns its length. */
    public <T> int appendAsBytes(Codec<T> codec, T value) {
        int start = sink.length();
        sink.putInt(0);
        int length = append(codec, value);
        sink.written().putInt(start, length);
        return length;
    }

    public boolean isEmpty() {
        return sink.length() == 0;
    }

    /** Returns all that was appended since the last call. It is valid until the next append. */
    public ByteBuffer take() {
        ByteBuffer written = sink.written();
        sink = sink.emptied();
        return written;
    }
}

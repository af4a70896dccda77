package dev.faultline.api;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** An immutable run of bytes, equal by content. */
public final class Bytes {
    public static final Bytes EMPTY = new Bytes(new byte[0]);

    private final byte[] array;

    private Bytes(byte[] array) {
        this.array = array;
    }

    /** Takes the array over without a copy: the caller must not change it afterwards. */
    public static Bytes wrap(byte[] array) {
        return new Bytes(array);
    }

    /** Copies the next {@code length} bytes, and moves the buffer past them. */
    public static Bytes read(ByteBuffer source, int length) {
        byte[] array = new byte[length];
        source.get(array);
        return new Bytes(array);
    }

    public int length() {
        return array.length;
    }

    /** A read-only view. */
    public ByteBuffer asBuffer() {
        return ByteBuffer.wrap(array).asReadOnlyBuffer();
    }

    public byte[] toArray() {
        return array.clone();
    }

    public void writeTo(ByteBuffer target) {
        target.put(array);
    }

    public void feed(MessageDigest hash) {
        hash.update(array);
    }

    public void feed(Checksum checksum) {
        checksum.update(array);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(array);
    }

    @Override
    public String toString() {
        return array.length + " bytes";
    }
}

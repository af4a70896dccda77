package dev.faultline.core.codec;

import dev.faultline.api.Bytes;
import java.nio.ByteBuffer;
import java.util.List;

/** An encoding in which each large run of bytes is still the value's own, and so was not copied. */
public record Pieces(List<Bytes> inOrder) {
    private static final int LARGE_BYTES = 4 << 10;

    public static boolean isLarge(Bytes piece) {
        return piece.length() >= LARGE_BYTES;
    }

    public int length() {
        int length = 0;
        for (Bytes piece : inOrder) {
            length = Math.addExact(length, piece.length());
        }
        return length;
    }

    public ByteBuffer joined() {
        ByteBuffer all = ByteBuffer.allocate(length());
        inOrder.forEach(piece -> piece.writeTo(all));
        return all.flip();
    }
}

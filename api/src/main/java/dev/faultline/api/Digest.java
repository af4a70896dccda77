package dev.faultline.api;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;

/** 256 bits that identify some content. */
public record Digest(long first, long second, long third, long fourth) {
    public static final int BYTES = 32;
    public static final Digest ZERO = new Digest(0, 0, 0, 0);

    private static final MessageDigest UNUSED_SHA_256 = findSha256();

    public static Digest of(byte[] hash) {
        var words = ByteBuffer.wrap(hash);
        return new Digest(words.getLong(), words.getLong(), words.getLong(), words.getLong());
    }

    /** A copy, which is several times cheaper than asking the security providers again. */
    public static MessageDigest newSha256() {
        try {
            return (MessageDigest) UNUSED_SHA_256.clone();
        } catch (CloneNotSupportedException _) {
            return findSha256();
        }
    }

    private static MessageDigest findSha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    public byte[] toArray() {
        return ByteBuffer.allocate(BYTES)
                .putLong(first)
                .putLong(second)
                .putLong(third)
                .putLong(fourth)
                .array();
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(first);
    }
}

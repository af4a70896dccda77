package dev.faultline.transport;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.function.Consumer;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * The frames of one direction of one connection: the payload's length, that length inverted, the payload and a tag. The
 * tag covers the frame's number too, so a frame cannot be replayed, dropped or moved unnoticed.
 */
final class Framing {
    static final int HEADER_BYTES = 8;
    private static final int TAG_BYTES = 16;
    static final int OVERHEAD_BYTES = HEADER_BYTES + TAG_BYTES;

    private static final byte[] NO_HASHES = {};

    private final Mac mac;
    private final ByteBuffer place = ByteBuffer.allocate(Long.BYTES + Integer.BYTES);
    private @Nullable BlockHash blocks;
    private long frames;

    Framing(Mac mac) {
        this.mac = mac;
    }

    /** Appends a frame of what {@code payload} puts into the buffer, which must have room for it all. */
    void write(ByteBuffer out, Consumer<ByteBuffer> payload) {
        int start = out.position();
        payload.accept(out.position(start + HEADER_BYTES));
        int length = out.position() - start - HEADER_BYTES;
        out.putInt(start, length).putInt(start + Integer.BYTES, ~length);
        out.put(nextTag(out.slice(start + HEADER_BYTES, length)));
    }

    /** The size of the whole frame whose header is at the buffer's position. */
    static int frameBytes(ByteBuffer in, int maxPayloadBytes) throws ProtocolException {
        int length = in.getInt(in.position());
        // The tag would catch a damaged length too, but only after waiting for bytes that may never come.
        if (length != ~in.getInt(in.position() + Integer.BYTES) || length < 0 || length > maxPayloadBytes) {
            throw new ProtocolException("a frame has a bad length");
        }
        return length + OVERHEAD_BYTES;
    }

    /** Consumes a frame and returns a view of its payload, or null if the buffer does not hold all of it yet. */
    @Nullable
    ByteBuffer read(ByteBuffer in, int maxPayloadBytes) throws ProtocolException {
        if (in.remaining() < HEADER_BYTES) {
            return null;
        }
        int frameBytes = frameBytes(in, maxPayloadBytes);
        if (in.remaining() < frameBytes) {
            return null;
        }
        ByteBuffer payload = in.slice(in.position() + HEADER_BYTES, frameBytes - OVERHEAD_BYTES);
        byte[] tag = new byte[TAG_BYTES];
        in.position(in.position() + frameBytes - TAG_BYTES).get(tag);
        if (!MessageDigest.isEqual(tag, nextTag(payload))) {
            throw new ProtocolException("a frame is not authentic: the secrets differ, or bytes changed on the way");
        }
        return payload.rewind();
    }

    private byte[] nextTag(ByteBuffer payload) {
        place.putLong(0, frames++).putInt(Long.BYTES, payload.remaining());
        byte[] hashes = payload.remaining() < BlockHash.BLOCK_BYTES ? NO_HASHES : blocks().shorten(payload);
        mac.update(place.array());
        mac.update(hashes);
        mac.update(payload);
        return Arrays.copyOf(mac.doFinal(), TAG_BYTES);
    }

    /** Its key comes from the HMACs of two-byte numbers, which are shorter than what any tag covers. */
    private BlockHash blocks() {
        if (blocks == null) {
            ByteBuffer key = ByteBuffer.allocate(BlockHash.KEY_BYTES);
            for (short part = 0; key.hasRemaining(); part++) {
                key.put(mac.doFinal(
                        ByteBuffer.allocate(Short.BYTES).putShort(part).array()));
            }
            blocks = new BlockHash(key.flip());
        }
        return blocks;
    }
}

package dev.faultline.transport;

import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * The first bytes that each end of a connection sends. They count only once the sender has proved its key.
 *
 * @param incarnation tells a restarted process from its predecessor
 */
record Hello(int from, int to, long incarnation, long nonceHigh, long nonceLow) {
    static final int BYTES = 36;
    /** "FLT" and the version of the wire format. */
    private static final int MAGIC = 0x464c5401;

    static Hello read(ByteBuffer in) throws ProtocolException {
        if (in.getInt() != MAGIC) {
            throw new ProtocolException("the other end does not speak this version of Faultline's protocol");
        }
        return new Hello(in.getInt(), in.getInt(), in.getLong(), in.getLong(), in.getLong());
    }

    byte[] bytes() {
        return ByteBuffer.allocate(BYTES)
                .putInt(MAGIC)
                .putInt(from)
                .putInt(to)
                .putLong(incarnation)
                .putLong(nonceHigh)
                .putLong(nonceLow)
                .array();
    }
}

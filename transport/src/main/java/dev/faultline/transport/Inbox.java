package dev.faultline.transport;

import dev.faultline.core.Node;
import dev.faultline.core.Wire;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The receiving half of a link: turns the chunks of an {@link Outbox}'s stream back into messages. */
final class Inbox {
    /** Messages up to this size are assembled in one buffer; a larger one's buffer is not worth keeping. */
    private static final int MAX_REUSED_BYTES = 4 << 20;

    private final int from;
    private ByteBuffer reused = ByteBuffer.allocate(0);
    private long position;
    private long acknowledged;
    private boolean assembledSinceAcknowledging;
    private @Nullable ByteBuffer partial;

    Inbox(int from) {
        this.from = from;
    }

    void deliver(ByteBuffer chunk, Node node) throws ProtocolException {
        position += chunk.remaining();
        while (chunk.hasRemaining()) {
            if (partial != null) {
                partial.put(take(chunk, Math.min(partial.remaining(), chunk.remaining())));
                if (!partial.hasRemaining()) {
                    node.receive(from, partial.flip());
                    partial = null;
                    assembledSinceAcknowledging = true;
                }
                continue;
            }
            int length = chunk.remaining() < Integer.BYTES ? -1 : chunk.getInt();
            if (length < 0 || length > Wire.MAX_MESSAGE_BYTES) {
                throw new ProtocolException("a message has a bad length");
            }
            if (length <= chunk.remaining()) {
                node.receive(from, take(chunk, length));
            } else {
                partial = roomFor(length);
            }
        }
    }

    private ByteBuffer roomFor(int length) {
        if (length > MAX_REUSED_BYTES) {
            return ByteBuffer.allocate(length);
        }
        if (length > reused.capacity()) {
            reused = ByteBuffer.allocate(Math.min(length + length / 2, MAX_REUSED_BYTES));
        }
        return reused.slice(0, length);
    }

    /** Whether the sender holds so much for us that the acknowledgement should not wait for other traffic. */
    boolean owesAcknowledgement() {
        return assembledSinceAcknowledging || position - acknowledged >= Outbox.CHUNK_BYTES;
    }

    /** The position to tell the sender. */
    long acknowledge() {
        acknowledged = position;
        assembledSinceAcknowledging = false;
        return position;
    }

    private static ByteBuffer take(ByteBuffer chunk, int length) {
        ByteBuffer taken = chunk.slice(chunk.position(), length);
        chunk.position(chunk.position() + length);
        return taken;
    }
}

package dev.faultline.transport;

import dev.faultline.core.link.QueueBudget;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/**
 * The sending half of a link: a stream of length-prefixed messages, kept until the peer acknowledges them. Positions
 * count the stream's bytes, so a large message resumes where a broken connection left it.
 */
final class Outbox {
    /** The most of the stream that one frame carries. */
    static final int CHUNK_BYTES = 256 << 10;

    private final ArrayDeque<byte[]> unacknowledged = new ArrayDeque<>();
    private final ArrayDeque<byte[]> unsent = new ArrayDeque<>();
    private final QueueBudget budget = new QueueBudget();
    /** Where the oldest message that is kept begins. */
    private long start;

    private long sent;
    private long end;
    /** How much of the first unsent message has gone, with its prefix. */
    private int offset;

    /** Returns false if the queue is full. */
    boolean offer(byte[] message) {
        if (!budget.reserve(message)) {
            return false;
        }
        unsent.addLast(message);
        end += streamBytes(message);
        return true;
    }

    /** An upper bound on what {@link #writeChunk} will write; zero if there is nothing to send. */
    int nextChunkBytes() {
        return (int) Math.min(end - sent, CHUNK_BYTES);
    }

    /** Splits only a message that fits in no chunk, so that the receiver can read the others in place. */
    void writeChunk(ByteBuffer out) {
        int begin = out.position();
        int limit = begin + CHUNK_BYTES;
        while (!unsent.isEmpty()) {
            byte[] message = unsent.getFirst();
            if (offset == 0) {
                if (out.position() > begin && streamBytes(message) > limit - out.position()) {
                    break;
                }
                out.putInt(message.length);
                offset = Integer.BYTES;
            }
            int count = Math.min(streamBytes(message) - offset, limit - out.position());
            out.put(message, offset - Integer.BYTES, count);
            offset += count;
            if (offset < streamBytes(message)) {
                break;
            }
            offset = 0;
            unacknowledged.addLast(unsent.removeFirst());
        }
        sent += out.position() - begin;
    }

    void acknowledge(long position) {
        discard(unacknowledged, position);
    }

    /** Goes on from the position that the peer says it has reached. */
    void resume(long position) throws ProtocolException {
        if (position < start || position > end) {
            throw new ProtocolException("the peer resumes at " + position + ", outside " + start + " to " + end);
        }
        while (!unacknowledged.isEmpty()) {
            unsent.addFirst(unacknowledged.removeLast());
        }
        discard(unsent, position);
        sent = position;
        offset = (int) (position - start);
    }

    private void discard(ArrayDeque<byte[]> messages, long position) {
        while (!messages.isEmpty() && start + streamBytes(messages.getFirst()) <= position) {
            byte[] message = messages.removeFirst();
            start += streamBytes(message);
            budget.free(message);
        }
    }

    private static int streamBytes(byte[] message) {
        return Integer.BYTES + message.length;
    }
}

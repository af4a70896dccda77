package dev.faultline.transport;

import static dev.faultline.transport.TestNode.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.core.Node;
import dev.faultline.core.Wire;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An {@link Outbox} and an {@link Inbox}, with no sockets between them. */
class StreamTest implements Node {
    private final List<ByteBuffer> received = new ArrayList<>();

    @Test
    void anyLossOfChunksAndAcknowledgementsLeavesDeliveryExactlyOnceAndInOrder() throws Exception {
        for (int seed = 0; seed < 20; seed++) {
            var random = new SplittableRandom(seed);
            var outbox = new Outbox();
            var inbox = new Inbox(1);
            var inFlight = new ArrayDeque<ByteBuffer>();
            var sent = new ArrayList<ByteBuffer>();
            received.clear();
            for (int step = 0; step < 200; step++) {
                int choice = random.nextInt(10);
                if (choice < 2) {
                    byte[] message = message(step, awkwardSize(random));
                    assertThat(outbox.offer(message)).isTrue();
                    sent.add(ByteBuffer.wrap(message));
                } else if (choice < 5) {
                    inFlight.add(nextChunk(outbox));
                } else if (choice < 8 && !inFlight.isEmpty()) {
                    inbox.deliver(inFlight.remove(), this);
                } else if (choice < 9) {
                    outbox.acknowledge(inbox.acknowledge());
                } else {
                    inFlight.clear();
                    outbox.resume(inbox.acknowledge());
                }
            }
            outbox.resume(inbox.acknowledge());
            while (outbox.nextChunkBytes() > 0) {
                inbox.deliver(nextChunk(outbox), this);
            }

            assertThat(received).as("seed %d", seed).isEqualTo(sent);
        }
    }

    /** Within a few bytes of none, half, one or more whole chunks. */
    private static int awkwardSize(SplittableRandom random) {
        return Math.max(0, random.nextInt(5) * Outbox.CHUNK_BYTES / 2 + random.nextInt(-10, 4));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, Wire.MAX_MESSAGE_BYTES + 1})
    void aBadMessageLengthIsRefused(int length) {
        ByteBuffer chunk = ByteBuffer.allocate(Integer.BYTES).putInt(0, length);

        assertThatThrownBy(() -> new Inbox(1).deliver(chunk, this)).isInstanceOf(ProtocolException.class);
    }

    @ParameterizedTest
    @ValueSource(longs = {9, 21})
    void aPeerCannotResumeOutsideWhatIsKept(long position) {
        var outbox = new Outbox();
        outbox.offer(new byte[6]);
        outbox.offer(new byte[6]);
        nextChunk(outbox);
        outbox.acknowledge(10);

        assertThatThrownBy(() -> outbox.resume(position))
                .hasMessage("the peer resumes at %d, outside 10 to 20", position);
    }

    private static ByteBuffer nextChunk(Outbox outbox) {
        ByteBuffer chunk = ByteBuffer.allocate(outbox.nextChunkBytes());
        outbox.writeChunk(chunk);
        return chunk.flip();
    }

    @Override
    public void receive(int from, ByteBuffer message) {
        received.add(TestNode.copy(message));
    }

    @Override
    public long endTurn() {
        return NEVER;
    }
}

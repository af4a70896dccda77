package dev.faultline.transport;

import static dev.faultline.transport.TestNode.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class FramingTest {
    private static final Hello DIALER = new Hello(1, 0, 1, 2, 3);
    private static final Hello ACCEPTOR = new Hello(0, 1, 4, 5, 6);
    private static final byte[] PAYLOAD = message(1, 10);

    private final Credentials credentials = new Credentials(TestNode.SECRET, "link", 0);
    private final Framing sending = credentials.framing(DIALER, ACCEPTOR);
    private final Framing receiving = credentials.framing(DIALER, ACCEPTOR);

    @Test
    void aFrameIsReadOnlyOnceItIsWhole() throws Exception {
        ByteBuffer frame = nextFrame();
        for (int limit = 0; limit < frame.capacity(); limit++) {
            assertThat(receiving.read(frame.limit(limit), 10)).isNull();
        }

        assertThat(receiving.read(frame.limit(frame.capacity()), 10)).isEqualTo(ByteBuffer.wrap(PAYLOAD));
    }

    @Test
    void aRepeatedFrameIsRefused() throws Exception {
        ByteBuffer frame = nextFrame();
        receiving.read(frame, 10);

        assertNotAuthentic(receiving, frame.rewind());
    }

    @Test
    void aSkippedFrameIsNoticed() {
        nextFrame();

        assertNotAuthentic(receiving, nextFrame());
    }

    @Test
    void aChangeToAnyByteOfALargeFrameIsNoticed() throws Exception {
        byte[] large = message(2, 2 * BlockHash.BLOCK_BYTES + 100);
        ByteBuffer frame = ByteBuffer.allocate(large.length + Framing.OVERHEAD_BYTES);
        sending.write(frame, payload -> payload.put(large));
        assertThat(receiving.read(frame.flip(), large.length)).isEqualTo(ByteBuffer.wrap(large));

        for (int at = Framing.HEADER_BYTES; at < frame.capacity(); at++) {
            byte[] changed = frame.array().clone();
            changed[at] ^= (byte) (1 << (at % Byte.SIZE));
            assertNotAuthentic(credentials.framing(DIALER, ACCEPTOR), ByteBuffer.wrap(changed));
        }
    }

    @Test
    void aFrameCannotBeReflectedToItsSender() {
        assertNotAuthentic(credentials.framing(ACCEPTOR, DIALER), nextFrame());
    }

    @Test
    void aFrameCannotServeAnotherPurpose() {
        assertNotAuthentic(new Credentials(TestNode.SECRET, "control", 0).framing(DIALER, ACCEPTOR), nextFrame());
    }

    @Test
    void aLengthPastTheLimitIsRefusedFromTheHeaderAlone() {
        assertThatThrownBy(() -> receiving.read(nextFrame().limit(Framing.HEADER_BYTES), 9))
                .hasMessage("a frame has a bad length");
    }

    @Test
    void aDamagedStreamGivesTheFramesBeforeTheDamageAndNoOther() {
        for (long seed = 0; seed < 2_000L * Integer.getInteger("fuzz", 1); seed++) {
            var random = new SplittableRandom(seed);
            Framing writer = credentials.framing(DIALER, ACCEPTOR);
            ByteBuffer stream = ByteBuffer.allocate(5 * (40 + Framing.OVERHEAD_BYTES));
            var sentByEnd = new TreeMap<Integer, ByteBuffer>();
            for (int frame = 0; frame < 5; frame++) {
                byte[] payload = new byte[random.nextInt(41)];
                random.nextBytes(payload);
                writer.write(stream, out -> out.put(payload));
                sentByEnd.put(stream.position(), ByteBuffer.wrap(payload));
            }
            byte[] whole = Arrays.copyOf(stream.array(), stream.position());
            byte[] damaged = damage(whole, random);
            int intact = Arrays.equals(whole, damaged) ? whole.length : Arrays.mismatch(whole, damaged);

            assertThat(framesIn(damaged, random))
                    .as("seed %d", seed)
                    .containsExactlyElementsOf(sentByEnd.headMap(intact, true).values());
        }
    }

    /** Replaces a stretch with noise, with another stretch, or with a header that is consistent in itself. */
    private static byte[] damage(byte[] whole, SplittableRandom random) {
        byte[] patch = new byte[random.nextInt(60)];
        random.nextBytes(patch);
        int from = random.nextInt(whole.length);
        int length = random.nextInt() >> random.nextInt(32);
        patch = switch (random.nextInt(3)) {
            case 0 -> patch;
            case 1 -> Arrays.copyOfRange(whole, from, from + patch.length);
            default ->
                ByteBuffer.allocate(Framing.HEADER_BYTES)
                        .putInt(length)
                        .putInt(~length)
                        .array();
        };
        int at = random.nextInt(5) == 0 ? 0 : random.nextInt(whole.length);
        int resume = Math.min(whole.length, at + (random.nextBoolean() ? patch.length : random.nextInt(60)));
        return ByteBuffer.allocate(at + patch.length + whole.length - resume)
                .put(whole, 0, at)
                .put(patch)
                .put(whole, resume, whole.length - resume)
                .array();
    }

    /** Reads the stream as it arrives in random pieces, up to its end or a refusal. */
    private List<ByteBuffer> framesIn(byte[] stream, SplittableRandom random) {
        Framing reader = credentials.framing(DIALER, ACCEPTOR);
        var frames = new ArrayList<ByteBuffer>();
        ByteBuffer in = ByteBuffer.wrap(stream).limit(0);
        try {
            while (in.limit() < stream.length) {
                in.limit(Math.min(stream.length, in.limit() + random.nextInt(80)));
                for (ByteBuffer frame = reader.read(in, 40); frame != null; frame = reader.read(in, 40)) {
                    frames.add(frame);
                }
            }
            return frames;
        } catch (ProtocolException _) {
            return frames;
        }
    }

    private ByteBuffer nextFrame() {
        ByteBuffer frame = ByteBuffer.allocate(PAYLOAD.length + Framing.OVERHEAD_BYTES);
        sending.write(frame, payload -> payload.put(PAYLOAD));
        return frame.flip();
    }

    private static void assertNotAuthentic(Framing framing, ByteBuffer frame) {
        assertThatThrownBy(() -> framing.read(frame, frame.capacity()))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("not authentic");
    }
}

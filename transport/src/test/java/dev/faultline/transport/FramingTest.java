package dev.faultline.transport;

import static dev.faultline.transport.TestNode.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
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

    private ByteBuffer nextFrame() {
        ByteBuffer frame = ByteBuffer.allocate(PAYLOAD.length + Framing.OVERHEAD_BYTES);
        sending.write(frame, payload -> payload.put(PAYLOAD));
        return frame.flip();
    }

    private static void assertNotAuthentic(Framing framing, ByteBuffer frame) {
        assertThatThrownBy(() -> framing.read(frame, 10))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("not authentic");
    }
}

package dev.faultline.clients;

import dev.faultline.api.ApplicationProvider;
import java.nio.ByteBuffer;

/** Random payloads, cut from one block because drawing every byte would cost more than the rest of a request. */
public final class Payloads {
    private static final int OFFSETS = 1 << 16;

    private final byte[] block;
    private final ByteBuffer view;
    private final int payloadBytes;

    public Payloads(ApplicationProvider.ClientSetup setup) {
        payloadBytes = setup.payloadBytes();
        block = new byte[OFFSETS + payloadBytes];
        setup.random().nextBytes(block);
        view = ByteBuffer.wrap(block);
    }

    /** Puts the payload that this number stands for. */
    public void put(long number, ByteBuffer request) {
        request.put(block, offsetOf(number), payloadBytes);
    }

    /** Whether the rest of the buffer is the payload that this number stands for. */
    public boolean matches(long number, ByteBuffer rest) {
        int offset = offsetOf(number);
        return view.limit(offset + payloadBytes).position(offset).equals(rest);
    }

    private static int offsetOf(long number) {
        return Math.floorMod(number, OFFSETS);
    }
}

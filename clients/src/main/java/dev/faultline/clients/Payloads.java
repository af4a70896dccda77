package dev.faultline.clients;

import dev.faultline.api.ApplicationProvider;
import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;

/** Random payloads, cut from one block because drawing every byte would cost more than the rest of a request. */
final class Payloads {
    private static final int OFFSETS = 1 << 16;

    private final byte[] block;
    private final int payloadBytes;
    private final RandomGenerator random;

    Payloads(ApplicationProvider.ClientSetup setup) {
        payloadBytes = setup.payloadBytes();
        random = setup.random();
        block = new byte[OFFSETS + payloadBytes];
        random.nextBytes(block);
    }

    void putNext(ByteBuffer request) {
        request.put(block, random.nextInt(OFFSETS), payloadBytes);
    }
}

package dev.faultline.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class NoticeRingTest {
    private static final int CAPACITY = 257;

    @TempDir
    Path folder;

    @Test
    void carriesMessagesOfAnySizeWholeAndInOrder() throws Exception {
        long seed = new SplittableRandom().nextLong();
        SplittableRandom random = new SplittableRandom(seed);
        List<byte[]> sent = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            byte[] message = new byte[random.nextInt(random.nextInt(8) == 0 ? 3 * CAPACITY : 9)];
            random.nextBytes(message);
            sent.add(message);
        }
        NoticeRing reader = open();
        NoticeRing writer = open();

        Thread.ofPlatform().daemon().start(() -> sent.forEach(writer::write));
        List<ByteBuffer> received = new ArrayList<>();
        while (received.size() < sent.size() && !Thread.currentThread().isInterrupted()) {
            received.addAll(reader.drain());
            LockSupport.parkNanos(50_000);
        }

        assertThat(received)
                .as("seed %d", seed)
                .isEqualTo(sent.stream().map(ByteBuffer::wrap).toList());
    }

    @Test
    void theMessageThatAWriterDiedInDoesNotSpoilTheNextWriters() throws IOException {
        NoticeRing reader = open();
        open().write(new byte[] {1});
        open().write(new byte[] {2, 2, 2});
        // As if the writer had died before its last byte.
        try (var file = FileChannel.open(folder.resolve("ring"), StandardOpenOption.WRITE)) {
            file.write(
                    ByteBuffer.allocate(Long.BYTES)
                            .order(ByteOrder.nativeOrder())
                            .putLong(0, 4 + 1 + 4 + 2),
                    0);
        }
        assertThat(reader.drain()).containsExactly(ByteBuffer.wrap(new byte[] {1}));

        reader.reset();
        open().write(new byte[] {3});

        assertThat(reader.drain()).containsExactly(ByteBuffer.wrap(new byte[] {3}));
    }

    private NoticeRing open() throws IOException {
        return new NoticeRing(folder.resolve("ring"), CAPACITY);
    }
}

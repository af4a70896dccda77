package dev.faultline.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BlockHashTest {
    @Test
    void itAgreesWithTheDefinitionInExactArithmetic() {
        var random = new Random(1);
        for (int trial = 0; trial < 50; trial++) {
            byte[] key = new byte[BlockHash.BLOCK_BYTES];
            byte[] message = new byte[random.nextInt(4 * BlockHash.BLOCK_BYTES)];
            random.nextBytes(key);
            random.nextBytes(message);
            ByteBuffer source = ByteBuffer.wrap(message);

            byte[] hashes = new BlockHash(ByteBuffer.wrap(key)).shorten(source);

            assertThat(source.remaining()).isEqualTo(message.length % BlockHash.BLOCK_BYTES);
            assertThat(hashes).hasSize(message.length / BlockHash.BLOCK_BYTES * BlockHash.HASH_BYTES);
            ByteBuffer words = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
            for (int at = 0; at < hashes.length; at += BlockHash.HASH_BYTES) {
                assertThat(new BigInteger(1, hashes, at, BlockHash.HASH_BYTES))
                        .isEqualTo(nh(ByteBuffer.wrap(key), words));
            }
        }
    }

    private static BigInteger nh(ByteBuffer key, ByteBuffer words) {
        BigInteger sum = BigInteger.ZERO;
        while (key.hasRemaining()) {
            sum = sum.add(
                    unsigned(key.getLong() + words.getLong()).multiply(unsigned(key.getLong() + words.getLong())));
        }
        return sum.mod(BigInteger.TWO.pow(128));
    }

    private static BigInteger unsigned(long word) {
        return new BigInteger(Long.toUnsignedString(word));
    }
}

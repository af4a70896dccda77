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
        for (int trial = 0; trial < 20; trial++) {
            byte[] key = new byte[BlockHash.KEY_BYTES];
            byte[] message = new byte[random.nextInt(4 * BlockHash.BLOCK_BYTES)];
            random.nextBytes(key);
            random.nextBytes(message);
            ByteBuffer source = ByteBuffer.wrap(message);

            byte[] hashes = new BlockHash(ByteBuffer.wrap(key)).shorten(source);

            assertThat(source.remaining()).isEqualTo(message.length % BlockHash.BLOCK_BYTES);
            assertThat(hashes).hasSize(message.length / BlockHash.BLOCK_BYTES * BlockHash.HASH_BYTES);
            ByteBuffer found = ByteBuffer.wrap(hashes);
            for (int block = 0; found.hasRemaining(); block += BlockHash.BLOCK_BYTES) {
                for (int part = 0; part < key.length; part += BlockHash.BLOCK_BYTES) {
                    assertThat(found.getLong())
                            .isEqualTo(nh(
                                    ByteBuffer.wrap(key, part, BlockHash.BLOCK_BYTES),
                                    ByteBuffer.wrap(message, block, BlockHash.BLOCK_BYTES)
                                            .order(ByteOrder.LITTLE_ENDIAN)));
                }
            }
        }
    }

    private static long nh(ByteBuffer key, ByteBuffer words) {
        BigInteger sum = BigInteger.ZERO;
        while (key.hasRemaining()) {
            BigInteger[] halves = unsigned(key.getLong() + words.getLong()).divideAndRemainder(BigInteger.TWO.pow(32));
            sum = sum.add(halves[0].multiply(halves[1]));
        }
        return sum.longValue();
    }

    private static BigInteger unsigned(long word) {
        return new BigInteger(Long.toUnsignedString(word));
    }
}

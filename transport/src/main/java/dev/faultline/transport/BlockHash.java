package dev.faultline.transport;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * NH on words of 64 bits: the keyed hash with which UMAC (Black et al., 1999) shortens a message before its HMAC. Under
 * a secret key, two different blocks collide with a probability of 2^-64 at most.
 *
 * <p>HMAC-SHA256 alone took a quarter of a run's CPU. The JDK's GMAC is fifty times slower than its best until the JIT
 * has seen thousands of frames, which would be measured as the algorithm's latency.
 */
final class BlockHash {
    static final int BLOCK_BYTES = 1024;
    static final int HASH_BYTES = 2 * Long.BYTES;

    private final long[] key = new long[BLOCK_BYTES / Long.BYTES];
    private final long[] words = new long[key.length];

    /** The key has the length of a block. */
    BlockHash(ByteBuffer key) {
        key.asLongBuffer().get(this.key);
    }

    /** Consumes all whole blocks of the source, and returns their hashes. */
    byte[] shorten(ByteBuffer source) {
        int blocks = source.remaining() / BLOCK_BYTES;
        var hashes = ByteBuffer.allocate(blocks * HASH_BYTES);
        var longs = source.slice().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        for (int block = 0; block < blocks; block++) {
            longs.get(words);
            hashWords(hashes);
        }
        source.position(source.position() + blocks * BLOCK_BYTES);
        return hashes.array();
    }

    /** The sum, modulo 2^128, of the products of neighbouring words, each with its word of the key added. */
    private void hashWords(ByteBuffer hashes) {
        long high = 0;
        long low = 0;
        for (int i = 0; i < BLOCK_BYTES / Long.BYTES; i += 2) {
            long left = words[i] + key[i];
            long right = words[i + 1] + key[i + 1];
            long product = left * right;
            long sum = low + product;
            long carry = ((low & product) | ((low | product) & ~sum)) >>> 63;
            high += Math.unsignedMultiplyHigh(left, right) + carry;
            low = sum;
        }
        hashes.putLong(high).putLong(low);
    }
}

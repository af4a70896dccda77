package dev.faultline.core.codec;

import dev.faultline.api.Batch;
import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/** Where an encoding goes. One walk over a value measures, writes or hashes it. */
sealed interface Sink {
    void putByte(int value);

    void putInt(int value);

    void putLong(long value);

    /** Puts the length, and then the bytes. */
    void putBytes(Bytes value);

    default void putBatch(Batch batch, Coder bundles) {
        bundles.write(this, batch.bundles());
    }

    final class Measuring implements Sink {
        long bytes;

        @Override
        public void putByte(int value) {
            bytes++;
        }

        @Override
        public void putInt(int value) {
            bytes += Integer.BYTES;
        }

        @Override
        public void putLong(long value) {
            bytes += Long.BYTES;
        }

        @Override
        public void putBytes(Bytes value) {
            bytes += Integer.BYTES + value.length();
        }
    }

    record Writing(ByteBuffer target) implements Sink {
        @Override
        public void putByte(int value) {
            target.put((byte) value);
        }

        @Override
        public void putInt(int value) {
            target.putInt(value);
        }

        @Override
        public void putLong(long value) {
            target.putLong(value);
        }

        @Override
        public void putBytes(Bytes value) {
            value.writeTo(target.putInt(value.length()));
        }
    }

    /** Gathers small values, since each call of the hash costs more than a word's share of its work. */
    final class Hashing implements Sink {
        private final MessageDigest hash = Digest.newSha256();
        private final ByteBuffer gathered = ByteBuffer.allocate(128);

        @Override
        public void putByte(int value) {
            room().put((byte) value);
        }

        @Override
        public void putInt(int value) {
            room().putInt(value);
        }

        @Override
        public void putLong(long value) {
            room().putLong(value);
        }

        @Override
        public void putBytes(Bytes value) {
            putInt(value.length());
            if (value.length() <= gathered.remaining()) {
                value.writeTo(gathered);
            } else {
                flush();
                value.feed(hash);
            }
        }

        @Override
        public void putBatch(Batch batch, Coder bundles) {
            Digest digest = batch.digest();
            putLong(digest.first());
            putLong(digest.second());
            putLong(digest.third());
            putLong(digest.fourth());
        }

        Digest digest() {
            flush();
            return Digest.of(hash.digest());
        }

        private ByteBuffer room() {
            if (gathered.remaining() < Long.BYTES) {
                flush();
            }
            return gathered;
        }

        private void flush() {
            hash.update(gathered.array(), 0, gathered.position());
            gathered.clear();
        }
    }
}

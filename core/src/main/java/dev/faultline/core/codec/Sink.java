package dev.faultline.core.codec;

import dev.faultline.api.Batch;
import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;

/** Where an encoding goes. One walk over a value writes or hashes it. */
sealed interface Sink permits Sink.Writing, Sink.Hashing, Encodings.Insetting {
    void putByte(int value);

    void putInt(int value);

    void putLong(long value);

    /** Puts the length, and then the bytes. */
    void putBytes(Bytes value);

    default void putBatch(Batch batch, Coder bundles) {
        bundles.write(this, batch.bundles());
    }

    /** A thread's space for encodings, which are then copied out at their size. */
    final class Writing implements Sink {
        private static final ThreadLocal<Writing> OF_THREAD = ThreadLocal.withInitial(Writing::new);
        private static final int MOST_KEPT_BYTES = 16 << 20;

        private ByteBuffer space = ByteBuffer.allocate(0);

        /** Calls may nest. */
        static byte[] encode(Coder coder, Object value) {
            Writing sink = OF_THREAD.get();
            int start = sink.space.position();
            try {
                coder.write(sink, value);
                return sink.copyFrom(start);
            } finally {
                sink.space.position(start);
                if (start == 0 && sink.space.capacity() > MOST_KEPT_BYTES) {
                    OF_THREAD.remove();
                }
            }
        }

        int length() {
            return space.position();
        }

        ByteBuffer written() {
            return space.slice(0, length());
        }

        /** This one, or a new one if this has grown too large to keep. */
        Writing emptied() {
            space.clear();
            return space.capacity() > MOST_KEPT_BYTES ? new Writing() : this;
        }

        private byte[] copyFrom(int start) {
            return Arrays.copyOfRange(space.array(), space.arrayOffset() + start, space.position());
        }

        private ByteBuffer room(int bytes) {
            if (space.remaining() < bytes) {
                int needed = Math.addExact(space.position(), bytes);
                space = ByteBuffer.allocate(Math.max(needed, needed + needed / 2))
                        .put(space.flip());
            }
            return space;
        }

        @Override
        public void putByte(int value) {
            room(Byte.BYTES).put((byte) value);
        }

        @Override
        public void putInt(int value) {
            room(Integer.BYTES).putInt(value);
        }

        @Override
        public void putLong(long value) {
            room(Long.BYTES).putLong(value);
        }

        @Override
        public void putBytes(Bytes value) {
            putInt(value.length());
            value.writeTo(room(value.length()));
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

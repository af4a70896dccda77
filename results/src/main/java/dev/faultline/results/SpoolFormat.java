package dev.faultline.results;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * A spool is {@link #MAGIC}, the format version, and blocks of a length, a checksum and entries. The first block
 * holds the {@link RunHeader}. An entry is a tag and an event: those that come with each batch in binary, the rest as
 * their type's name and JSON.
 */
final class SpoolFormat {
    static final long MAGIC = 0x464C_5350_4F4F_4C0AL; // "FLSPOOL\n"
    static final int PREAMBLE_BYTES = Long.BYTES + Integer.BYTES;
    static final int BLOCK_HEAD_BYTES = 2 * Integer.BYTES;

    static final byte OFFERED = 1;
    static final byte CONFIRMED = 2;
    static final byte DELIVERED = 3;
    static final byte STATE_HASHED = 4;
    static final byte JSON = 5;

    static final int LONGEST_VARINT = 10;

    private SpoolFormat() {}

    static int checksum(ByteBuffer entries) {
        var crc = new CRC32C();
        crc.update(entries.duplicate());
        return (int) crc.getValue();
    }

    /** Rising times differ little, so each is kept as its difference from the last, seven bits to a byte. */
    static void putTimes(ByteBuffer out, long[] times) {
        out.putInt(times.length);
        long previous = 0;
        for (long time : times) {
            long rest = time - previous;
            for (; rest >>> 7 != 0; rest >>>= 7) {
                out.put((byte) (rest | 0x80));
            }
            out.put((byte) rest);
            previous = time;
        }
    }

    static long[] getTimes(ByteBuffer in) {
        long[] times = new long[in.getInt()];
        long time = 0;
        for (int i = 0; i < times.length; i++) {
            byte part;
            int shift = 0;
            do {
                part = in.get();
                time += (part & 0x7FL) << shift;
                shift += 7;
            } while (part < 0);
            times[i] = time;
        }
        return times;
    }
}

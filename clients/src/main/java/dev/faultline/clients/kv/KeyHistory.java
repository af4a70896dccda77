package dev.faultline.clients.kv;

import org.jspecify.annotations.Nullable;

/**
 * What clients have seen of one key. The versions in the replies claim an order of the operations, so nothing has to be
 * searched: the history is linearizable if versions and writes pair one to one, no version is from the future, and none
 * is older than what was confirmed before its operation began. Each operation costs constant time.
 */
final class KeyHistory {
    /** By version, the write that made it. */
    private final Window writeOf = new Window();

    /** By write, the version that it made. Writes that have one are dropped from the start. */
    private final Window versionOf = new Window();

    private long writes;
    private long highestSeen;

    /** Once no operation of the last era is outstanding, none can rightly see a version from before this era. */
    private int era;

    private long seenAtStartOfEra;
    private int outstandingOfThisEra;
    private int outstandingOfLastEra;

    long highestSeen() {
        return highestSeen;
    }

    /** Writes are numbered from 1. */
    long nextWrite() {
        return ++writes;
    }

    /** Returns what {@link #end} needs. */
    int begin() {
        if (outstandingOfLastEra == 0) {
            writeOf.dropBelow(seenAtStartOfEra);
            seenAtStartOfEra = highestSeen;
            outstandingOfLastEra = outstandingOfThisEra;
            outstandingOfThisEra = 0;
            era++;
        }
        outstandingOfThisEra++;
        return era;
    }

    void end(int eraAtBegin) {
        if (eraAtBegin == era) {
            outstandingOfThisEra--;
        } else {
            outstandingOfLastEra--;
        }
    }

    /** Takes a reply which says that this write made this version. Returns what is wrong with that, if anything. */
    @Nullable
    String observe(long version, long write) {
        if (version > writes || write > writes) {
            return "got version " + version + " from write " + write + ", although only " + writes
                    + " writes had begun";
        }
        long known = writeOf.get(version);
        if (known == write) {
            return null;
        } else if (known != 0) {
            return "got version " + version + " from write " + write + ", which others got from write " + known;
        } else if (write < versionOf.start() || versionOf.get(write) != 0) {
            return "got version " + version + " from write " + write + ", which had already made another";
        }
        writeOf.set(version, write);
        versionOf.set(write, version);
        while (versionOf.get(versionOf.start()) != 0) {
            versionOf.dropBelow(versionOf.start() + 1);
        }
        highestSeen = Math.max(highestSeen, version);
        return null;
    }

    /** The part from some index on of an endless array of zeros that starts at index 1. */
    private static final class Window {
        private long[] ring = new long[2];
        private long start = 1;

        long start() {
            return start;
        }

        long get(long index) {
            return index - start < ring.length ? ring[slot(index, ring)] : 0;
        }

        void set(long index, long value) {
            if (index - start >= ring.length) {
                long[] larger = new long[Integer.highestOneBit(Math.toIntExact(index - start)) << 1];
                for (long kept = start; kept < start + ring.length; kept++) {
                    larger[slot(kept, larger)] = ring[slot(kept, ring)];
                }
                ring = larger;
            }
            ring[slot(index, ring)] = value;
        }

        void dropBelow(long index) {
            for (; start < index; start++) {
                ring[slot(start, ring)] = 0;
            }
        }

        private static int slot(long index, long[] array) {
            return (int) index & (array.length - 1);
        }
    }
}

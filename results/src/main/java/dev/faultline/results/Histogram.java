package dev.faultline.results;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds values by their rank, exactly and without keeping them, in two passes. The first counts them in buckets about
 * 0.05% wide; the second counts each value in the one bucket that holds the rank.
 */
final class Histogram {
    /** Leaves a double's exponent and the top eleven bits of its fraction. */
    private static final int DROPPED_BITS = 41;

    private final long[] counts = new long[bucketOf(Long.MAX_VALUE) + 1];

    /** The second pass, for one rank. */
    static final class Search {
        private final int bucket;
        private final long rankInBucket;
        private final SortedMap<Long, Long> counts = new TreeMap<>();

        private Search(int bucket, long rankInBucket) {
            this.bucket = bucket;
            this.rankInBucket = rankInBucket;
        }

        void add(long value) {
            if (bucketOf(value) == bucket) {
                counts.merge(value, 1L, Long::sum);
            }
        }

        /** Null if there were fewer values than the rank. */
        @Nullable
        Long found() {
            long seen = 0;
            for (Map.Entry<Long, Long> entry : counts.entrySet()) {
                seen += entry.getValue();
                if (seen >= rankInBucket) {
                    return entry.getKey();
                }
            }
            return null;
        }
    }

    /** Takes a value that is not negative. */
    void add(long value) {
        counts[bucketOf(value)]++;
    }

    /** The smallest value has rank 1. */
    Search search(long rank) {
        int bucket = 0;
        long rest = rank;
        while (bucket < counts.length && rest > counts[bucket]) {
            rest -= counts[bucket++];
        }
        return new Search(bucket, rest);
    }

    private static int bucketOf(long value) {
        return (int)
                ((Double.doubleToRawLongBits((double) value + 1) - Double.doubleToRawLongBits(1)) >>> DROPPED_BITS);
    }
}

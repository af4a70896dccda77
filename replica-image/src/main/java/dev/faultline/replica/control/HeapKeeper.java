package dev.faultline.replica.control;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/**
 * Keeps the heap in proportion to the live data. The serial collector leaves its old generation alone until the heap has
 * reached its maximum, so a busy replica would take gigabytes for a log of a few dozen megabytes.
 */
public final class HeapKeeper {
    /** Goes with {@code -XX:+UseSerialGC}. Other collectors need no help. */
    static final String OPTION = "-Dfaultline.keepHeap=true";

    private static final long LEAST_LIMIT = 24 << 20;
    private static final int LIMIT_PER_LIVE_BYTE = 4;

    /** Classes, strings and buffers that a process holds under any load. They make no garbage, so they count once. */
    private static final long FIXED_BYTES = 7 << 20;

    private HeapKeeper() {}

    public static void startIfAsked() {
        if (Boolean.getBoolean("faultline.keepHeap")) {
            Thread.ofPlatform().daemon().name("heap-keeper").start(HeapKeeper::keep);
        }
    }

    private static void keep() {
        var collected = new ReferenceQueue<>();
        long limit = LEAST_LIMIT;
        try {
            while (true) {
                // Any collection clears it, so this thread sleeps until the next one.
                var canary = new WeakReference<>(new Object(), collected);
                try {
                    collected.remove();
                } finally {
                    Reference.reachabilityFence(canary);
                }
                if (usedBytes() > limit) {
                    System.gc();
                    limit = limitFor(usedBytes());
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    static long limitFor(long liveBytes) {
        return Math.max(LEAST_LIMIT, FIXED_BYTES + LIMIT_PER_LIVE_BYTE * (liveBytes - FIXED_BYTES));
    }

    private static long usedBytes() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}

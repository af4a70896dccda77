package dev.faultline.core.link;

/**
 * Bounds the memory of one link's queue. One large message, such as a snapshot, has a place of its own, so that it
 * neither is refused for its size nor pushes out the messages around it.
 */
public final class QueueBudget {
    public static final int LIMIT_BYTES = 64 << 20;
    static final int ENTRY_OVERHEAD_BYTES = 64;
    private static final int LARGE_BYTES = LIMIT_BYTES / 2;

    private long usedBytes;
    private boolean holdsLarge;

    /** Takes room for the message, or returns false if there is none. */
    public boolean reserve(byte[] message) {
        if (message.length > LARGE_BYTES) {
            boolean free = !holdsLarge;
            holdsLarge = true;
            return free;
        }
        if (usedBytes + cost(message) > LIMIT_BYTES) {
            return false;
        }
        usedBytes += cost(message);
        return true;
    }

    public void free(byte[] message) {
        if (message.length > LARGE_BYTES) {
            holdsLarge = false;
        } else {
            usedBytes -= cost(message);
        }
    }

    private static int cost(byte[] message) {
        return message.length + ENTRY_OVERHEAD_BYTES;
    }
}

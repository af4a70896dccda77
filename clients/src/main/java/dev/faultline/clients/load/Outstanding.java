package dev.faultline.clients.load;

import dev.faultline.api.Bundle;
import dev.faultline.api.Bytes;
import dev.faultline.api.ClientEmulator;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A bundle that waits for enough matching replies. */
final class Outstanding {
    private static final long FIRST_RETRY = Duration.ofSeconds(1).toNanos();
    private static final long LONGEST_RETRY = Duration.ofSeconds(4).toNanos();

    final Bundle bundle;
    final int site;
    final long firstRequest;
    final long[] intended;
    final ClientEmulator[] clients;

    /** The weight of all earlier bundles, which is where this one starts in the window. */
    final long windowStart;

    private final @Nullable Bytes[] replies;
    private long patience = FIRST_RETRY;
    private long lastSent;
    private long overdueAt;

    Outstanding(
            Bundle bundle,
            int site,
            long firstRequest,
            long[] intended,
            ClientEmulator[] clients,
            long windowStart,
            int replicas) {
        this.bundle = bundle;
        this.site = site;
        this.firstRequest = firstRequest;
        this.intended = intended;
        this.clients = clients;
        this.windowStart = windowStart;
        replies = new Bytes[replicas];
    }

    void sentAt(long now) {
        lastSent = now;
        overdueAt = now + patience;
        patience = Math.min(2 * patience, LONGEST_RETRY);
    }

    long sequence() {
        return bundle.sequence();
    }

    long lastSent() {
        return lastSent;
    }

    long overdueAt() {
        return overdueAt;
    }

    boolean lacksReplyOf(int replica) {
        return replies[replica] == null;
    }

    /** Returns how many replicas have now given this answer. Each counts once, with its latest. */
    int addReply(int replica, Bytes answer) {
        replies[replica] = answer;
        int matching = 0;
        for (Bytes reply : replies) {
            if (answer.equals(reply)) {
                matching++;
            }
        }
        return matching;
    }
}

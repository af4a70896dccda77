package dev.faultline.clients.load;

import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides which bundle to send again. That one is overdue does not show that it was lost: if all such were sent again, the
 * load would grow with the backlog, and keep replicas that once fell behind from ever catching up. So an overdue bundle
 * waits until a later one has overtaken it, or until its turn among a few probes.
 */
final class Retries {
    private static final long SHORTEST_PROBE_GAP = Duration.ofMillis(100).toNanos();
    private static final long LONGEST_PROBE_GAP = Duration.ofSeconds(1).toNanos();

    /** One Mbit/s, so that large probes do not fill a narrow link. */
    private static final long PROBE_NANOS_PER_BYTE = 8_000;

    private static final Comparator<Outstanding> BY_AGE = Comparator.comparingLong(Outstanding::sequence);
    private static final Comparator<Outstanding> BY_DEADLINE =
            Comparator.comparingLong(Outstanding::overdueAt).thenComparing(BY_AGE);

    private final NavigableSet<Outstanding> inTime = new TreeSet<>(BY_DEADLINE);
    private final NavigableSet<Outstanding> overdue = new TreeSet<>(BY_AGE);
    private final NavigableSet<Outstanding> overtaken = new TreeSet<>(BY_AGE);
    private @Nullable Outstanding newestConfirmed;
    private long nextProbe = Long.MIN_VALUE;
    private boolean probedNewest;

    void onSent(Outstanding waiting, long now) {
        waiting.sentAt(now);
        inTime.add(waiting);
    }

    void onConfirmed(Outstanding confirmed) {
        if (!inTime.remove(confirmed)) {
            overdue.remove(confirmed);
            overtaken.remove(confirmed);
        }
        if (newestConfirmed == null || newestConfirmed.sequence() < confirmed.sequence()) {
            newestConfirmed = confirmed;
        }
        while (!overdue.isEmpty() && overtakes(confirmed, overdue.getFirst())) {
            overtaken.add(overdue.removeFirst());
        }
    }

    /** A bundle overtakes only those that it followed both when it was first sent and when it was last sent. */
    private static boolean overtakes(Outstanding confirmed, Outstanding waiting) {
        return waiting.sequence() < confirmed.sequence() && waiting.lastSent() <= confirmed.lastSent();
    }

    boolean anyDue(long now) {
        while (nextDeadline() <= now) {
            Outstanding late = inTime.removeFirst();
            (newestConfirmed != null && overtakes(newestConfirmed, late) ? overtaken : overdue).add(late);
        }
        return next(now) <= now;
    }

    /** The earliest time at which one may be due. */
    long next(long now) {
        return overtaken.isEmpty() ? Math.min(nextDeadline(), overdue.isEmpty() ? Arrivals.NEVER : nextProbe) : now;
    }

    /** Probes take turns: the newest overtakes all that were lost, and the oldest holds up the window. One must be due. */
    Outstanding take(long now) {
        if (!overtaken.isEmpty()) {
            return overtaken.removeFirst();
        }
        probedNewest = !probedNewest;
        Outstanding probe = probedNewest ? overdue.removeLast() : overdue.removeFirst();
        nextProbe =
                now + Math.clamp(probe.bundle.weight() * PROBE_NANOS_PER_BYTE, SHORTEST_PROBE_GAP, LONGEST_PROBE_GAP);
        return probe;
    }

    private long nextDeadline() {
        return inTime.isEmpty() ? Arrivals.NEVER : inTime.getFirst().overdueAt();
    }
}

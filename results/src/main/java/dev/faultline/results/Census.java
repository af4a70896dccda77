package dev.faultline.results;

import java.util.ArrayList;
import java.util.List;

/** The first pass over the requests. It counts those offered after the warm-up, and all confirmations after it. */
final class Census {
    /** A request that the generator's own thread sends later than this is late. */
    static final long TOLERATED_LAG_NS = 10_000_000;

    static final long SECOND_NS = 1_000_000_000;

    /** {@code offered} and {@code answered} count by the intended time, {@code confirmations} by their own. */
    static final class Second {
        long offered;
        long answered;
        long confirmations;
    }

    final Histogram latencies = new Histogram();
    final List<Second> seconds = new ArrayList<>();
    long offered;
    long confirmed;
    long heldBack;
    long neverSent;
    long late;
    long longestLagNs;
    long longestLatencyNs;
    double totalLatencyNs;

    void add(Outcome outcome) {
        // Under a backlog, the warm-up's requests are all that is confirmed for a while, and that is throughput too.
        if (outcome.confirmed() && outcome.confirmedNs() >= 0) {
            second(outcome.confirmedNs()).confirmations += outcome.intendedNs().length;
        }
        if (!outcome.measured()) {
            return;
        }
        long[] intendedNs = outcome.intendedNs();
        offered += intendedNs.length;
        for (long intended : intendedNs) {
            second(intended).offered++;
        }
        if (!outcome.sent()) {
            neverSent += intendedNs.length;
        } else if (outcome.offered().heldBack()) {
            heldBack += intendedNs.length;
        } else {
            countLate(intendedNs, outcome.offered().sentNs());
        }
        if (outcome.confirmed()) {
            countConfirmed(intendedNs, outcome.confirmedNs());
        }
    }

    private void countLate(long[] intendedNs, long sentNs) {
        longestLagNs = Math.max(longestLagNs, sentNs - intendedNs[0]);
        for (int i = 0; i < intendedNs.length && sentNs - intendedNs[i] > TOLERATED_LAG_NS; i++) {
            late++;
        }
    }

    private void countConfirmed(long[] intendedNs, long confirmedNs) {
        confirmed += intendedNs.length;
        longestLatencyNs = Math.max(longestLatencyNs, confirmedNs - intendedNs[0]);
        double totalNs = 0;
        for (long intended : intendedNs) {
            second(intended).answered++;
            latencies.add(confirmedNs - intended);
            totalNs += (double) (confirmedNs - intended);
        }
        totalLatencyNs += totalNs;
    }

    /** The second that holds this time, which need not have seen any request. */
    Second second(long atNs) {
        int index = secondOf(atNs);
        while (seconds.size() <= index) {
            seconds.add(new Second());
        }
        return seconds.get(index);
    }

    static int secondOf(long atNs) {
        return Math.toIntExact(atNs / SECOND_NS);
    }
}

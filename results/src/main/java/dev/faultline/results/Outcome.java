package dev.faultline.results;

/** How a batch of requests ended. */
record Outcome(RunEvent.Offered offered, long confirmedNs) {
    static final long UNCONFIRMED = Long.MAX_VALUE;

    boolean confirmed() {
        return confirmedNs != UNCONFIRMED;
    }

    boolean sent() {
        return offered.sentNs() != RunEvent.Offered.NEVER_SENT;
    }

    long[] intendedNs() {
        return offered.intendedNs();
    }

    /** Whether they were offered after the warm-up. */
    boolean measured() {
        return offered.intendedNs()[0] >= 0;
    }
}

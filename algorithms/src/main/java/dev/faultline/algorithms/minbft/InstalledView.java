package dev.faultline.algorithms.minbft;

import dev.faultline.api.TrustedCounter.Certificate;
import java.util.List;

/**
 * A view's start with a majority's votes for it. One voter is correct and has checked the NEW-VIEW, so this stands in for
 * the whole chain of view changes behind it.
 */
public record InstalledView(Start start, List<Certificate> votes) {
    static final InstalledView FIRST = new InstalledView(new Start(0, StableCheckpoint.GENESIS, List.of()), List.of());

    long view() {
        return start.view();
    }
}

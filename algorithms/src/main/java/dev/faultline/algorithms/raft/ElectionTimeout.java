package dev.faultline.algorithms.raft;

import dev.faultline.algorithms.common.BackOff;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * The paper assumes a timeout well above the round trip. Where it is not, no leader would last, so after several terms
 * in a row without a commit it doubles with each further one.
 */
final class ElectionTimeout {
    /** The lost leader's successor, and two split votes. */
    private static final int TERMS_BEFORE_DOUBLING = 3;

    private static final Duration LONGEST = Duration.ofSeconds(8);

    private final RandomGenerator random;
    private final BackOff shortest;
    private int fruitlessTerms;

    ElectionTimeout(Duration leaderTimeout, RandomGenerator random) {
        this.random = random;
        shortest = new BackOff(leaderTimeout, Collections.max(List.of(leaderTimeout, LONGEST)));
    }

    long shortestNanos() {
        return shortest.nanos();
    }

    Duration draw() {
        return Duration.ofNanos(shortest.nanos()).plusNanos(random.nextLong(shortest.nanos()));
    }

    void onNewTerm() {
        if (++fruitlessTerms > TERMS_BEFORE_DOUBLING) {
            shortest.increase();
        }
    }

    void onCommitInCurrentTerm() {
        fruitlessTerms = 0;
        shortest.reset();
    }
}

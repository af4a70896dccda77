package dev.faultline.algorithms.common;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The votes on one question. A replica's first vote is its only one, and only equal choices add up.
 *
 * @param <C> what is voted for
 * @param <B> what proves a vote to others
 */
public final class Tally<C, B> {
    private final BitSet voters = new BitSet();
    private final Map<C, List<B>> ballots = new HashMap<>();

    public void add(int voter, C choice, B ballot) {
        if (!voters.get(voter)) {
            voters.set(voter);
            ballots.computeIfAbsent(choice, _ -> new ArrayList<>()).add(ballot);
        }
    }

    public boolean hasVoted(int voter) {
        return voter >= 0 && voters.get(voter);
    }

    public int count(C choice) {
        return ballots.getOrDefault(choice, List.of()).size();
    }

    public List<B> ballots(C choice) {
        return List.copyOf(ballots.getOrDefault(choice, List.of()));
    }
}

package dev.faultline.core.host;

import dev.faultline.core.Conditions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Decides which of a replica's messages the omission faults drop. */
final class Omissions {
    private final RandomGenerator random;
    private List<Rule> active = List.of();

    Omissions(RandomGenerator random) {
        this.random = random;
    }

    void configure(List<Conditions.Dropping> omissions) {
        active = omissions.stream().map(Rule::new).toList();
    }

    boolean dropsOutgoing(int to, String type) {
        boolean dropped = false;
        for (Rule rule : active) {
            dropped |= rule.drops(rule.outgoing.get(to), type);
        }
        return dropped;
    }

    boolean dropsIncoming(int from, String type) {
        boolean dropped = false;
        for (Rule rule : active) {
            dropped |= rule.drops(rule.incoming.get(from), type);
        }
        return dropped;
    }

    /** A chain of two states for each directed link, whose long-run share of drops is the fault's probability. */
    private static final class Chain {
        double nextChance;

        Chain(double probability) {
            nextChance = probability;
        }
    }

    private final class Rule {
        final List<String> types;
        final Map<Integer, Chain> outgoing = new HashMap<>();
        final Map<Integer, Chain> incoming = new HashMap<>();
        final double chanceAfterDrop;
        final double chanceAfterPass;

        Rule(Conditions.Dropping dropping) {
            types = dropping.omission().messages();
            double share = dropping.omission().probability();
            // At least one message passes between two runs, which sets the shortest mean run at this share.
            double runEnds = dropping.omission()
                    .burst()
                    .map(mean -> Math.min(1 / mean, (1 - share) / share))
                    .orElse(1 - share);
            chanceAfterDrop = 1 - runEnds;
            chanceAfterPass = share == 1 ? 1 : runEnds * share / (1 - share);
            dropping.to().forEach(node -> outgoing.put(node, new Chain(share)));
            dropping.from().forEach(node -> incoming.put(node, new Chain(share)));
        }

        boolean drops(@Nullable Chain chain, String type) {
            if (chain == null || !(types.isEmpty() || types.contains(type))) {
                return false;
            }
            boolean dropped = random.nextDouble() < chain.nextChance;
            chain.nextChance = dropped ? chanceAfterDrop : chanceAfterPass;
            return dropped;
        }
    }
}

package dev.faultline.core;

import dev.faultline.model.plan.Effect;
import dev.faultline.model.plan.Link;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * All that faults and the network ask of one node at one time. It replaces the node's earlier conditions.
 *
 * @param version rises with each change in a run; the node confirms it with {@link Report.Applied}
 * @param down the process must be dead; it starts again with the first conditions that are not down
 * @param wipes how often the storage has been wiped by now; a replica whose storage knows of fewer wipes it as it starts
 * @param replacements how often the replica has lost its storage together with its trusted counter
 * @param links the node's outgoing links by destination: those to the load generators come last
 */
public record Conditions(
        long version,
        boolean down,
        int wipes,
        int replacements,
        List<Dropping> omissions,
        List<Outgoing> links,
        Ailments ailments) {
    /** The conditions of a node that has no ailment. */
    public Conditions(
            long version, boolean down, int wipes, int replacements, List<Dropping> omissions, List<Outgoing> links) {
        this(version, down, wipes, replacements, omissions, links, Ailments.NONE);
    }

    /** A link that is cut holds its messages until it heals. */
    public record Outgoing(Link shape, boolean cut) {}

    /** An omission fault, and the nodes to and from which this one applies it. */
    public record Dropping(Effect.Omission omission, List<Integer> to, List<Integer> from) {}

    /** For a node whose packets netem shapes: of its links, only the cuts are left to it. */
    public Conditions unshaped() {
        List<Outgoing> plain =
                links.stream().map(link -> new Outgoing(Link.PLAIN, link.cut())).toList();
        return new Conditions(version, down, wipes, replacements, omissions, plain, ailments);
    }

    /** What holds here for the last node, the clients, made to hold for each of so many generators. */
    public Conditions withGenerators(int generators) {
        if (generators == 1) {
            return this;
        }
        int clients = links.size() - 1;
        var all = new ArrayList<>(links);
        all.addAll(Collections.nCopies(generators - 1, links.getLast()));
        UnaryOperator<List<Integer>> widen = nodes -> IntStream.range(0, all.size())
                .filter(node -> nodes.contains(Math.min(node, clients)))
                .boxed()
                .toList();
        List<Dropping> dropping = omissions.stream()
                .map(rule -> new Dropping(rule.omission(), widen.apply(rule.to()), widen.apply(rule.from())))
                .toList();
        return new Conditions(version, down, wipes, replacements, dropping, List.copyOf(all), ailments);
    }

    public Conditions withVersion(long next) {
        return new Conditions(next, down, wipes, replacements, omissions, links, ailments);
    }
}

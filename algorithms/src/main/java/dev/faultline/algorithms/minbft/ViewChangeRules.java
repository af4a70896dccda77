package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.minbft.Certified.Departure;
import dev.faultline.algorithms.minbft.Certified.Proposal;
import dev.faultline.algorithms.minbft.Message.Commit;
import dev.faultline.algorithms.minbft.Message.ViewChange;
import dev.faultline.api.Context;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which VIEW-CHANGE messages are valid, and what start follows from a majority of them. It holds no state. */
final class ViewChangeRules {
    /**
     * A valid VIEW-CHANGE.
     *
     * @param votes the proposals that its log votes for in its installed view, beyond that view's start; one for a position
     */
    record Checked(ViewChange message, List<Proposal> votes) {
        Departure departure() {
            return message.departure();
        }

        Start start() {
            return message.evidence().installed().start();
        }

        StableCheckpoint checkpoint() {
            return message.evidence().checkpoint();
        }

        /** All that it can bring into a new start. */
        List<Proposal> proposals() {
            return Stream.concat(start().proposals().stream(), votes.stream()).toList();
        }
    }

    private final Context<?> context;
    private final Settings settings;
    private final Usig usig;

    ViewChangeRules(Context<?> context, Settings settings, Usig usig) {
        this.context = context;
        this.settings = settings;
        this.usig = usig;
    }

    Optional<Checked> check(ViewChange message) {
        Departure departure = message.departure();
        Evidence evidence = message.evidence();
        Start start = evidence.installed().start();
        boolean valid = departure.isInOrder()
                && usig.verify(departure)
                && departure.evidence().equals(context.digest(evidence))
                && start.view() < departure.view()
                && usig.verify(evidence.checkpoint())
                && usig.verify(evidence.installed())
                && evidence.explainsItsVotes(settings.window())
                && hidesNothing(evidence, departure);
        if (!valid) {
            return Optional.empty();
        }
        Stream<Proposal> votes = evidence.log().stream()
                .flatMap(entry -> voteIn(entry).stream())
                .filter(vote -> vote.view() == start.view() && vote.position() > start.end());
        return Optional.of(new Checked(message, List.copyOf(byPosition(votes).values())));
    }

    /**
     * From the highest checkpoint on: the start of the highest installed view, then that view's proposals up to the first
     * gap. Every majority has a voter of each executed batch, so none is lost.
     */
    static Start startOf(long view, List<Checked> majority) {
        Start base = majority.stream()
                .map(Checked::start)
                .max(Comparator.comparingLong(Start::view))
                .orElseThrow();
        StableCheckpoint checkpoint = Stream.concat(
                        Stream.of(base.checkpoint()), majority.stream().map(Checked::checkpoint))
                .max(Comparator.comparingLong(StableCheckpoint::position))
                .orElseThrow();
        Map<Long, Proposal> byPosition = byPosition(majority.stream()
                .filter(viewChange -> viewChange.start().view() == base.view())
                .flatMap(viewChange -> viewChange.proposals().stream()));
        var proposals = new ArrayList<Proposal>();
        for (long position = checkpoint.position() + 1; byPosition.containsKey(position); position++) {
            proposals.add(byPosition.get(position));
        }
        return new Start(view, checkpoint, List.copyOf(proposals));
    }

    /** Of two proposals for a position, only the first in the primary's stream can have been accepted. */
    private static Map<Long, Proposal> byPosition(Stream<Proposal> proposals) {
        return proposals.collect(Collectors.toMap(
                Proposal::position,
                proposal -> proposal,
                BinaryOperator.minBy(Comparator.comparingLong(Proposal::counter)),
                TreeMap::new));
    }

    /** The log has no gap, ends just below the VIEW-CHANGE, and begins at one or where the checkpoint still covers it. */
    private boolean hidesNothing(Evidence evidence, Departure departure) {
        List<Certified> log = evidence.log();
        long first = departure.counter() - log.size();
        for (int i = 0; i < log.size(); i++) {
            Certified entry = log.get(i);
            if (entry.sender() != departure.sender() || entry.counter() != first + i || !usig.verify(entry)) {
                return false;
            }
        }
        return first == 1 || (!log.isEmpty() && log.getFirst().isCoveredBy(evidence.checkpoint()));
    }

    /** What no correct replica would have counted is no vote. */
    private Optional<Proposal> voteIn(Certified entry) {
        Optional<Proposal> named = switch (entry) {
            case Proposal proposal -> Optional.of(proposal);
            case Commit commit -> Optional.of(commit.proposal()).filter(usig::verify);
            default -> Optional.empty();
        };
        return named.filter(proposal ->
                entry.isInOrder() && proposal.isInOrder() && proposal.sender() == settings.primaryOf(proposal.view()));
    }
}

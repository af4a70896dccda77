package dev.faultline.algorithms.pbft;

import dev.faultline.algorithms.common.QuorumCertificate;
import dev.faultline.algorithms.pbft.Message.Departure;
import dev.faultline.algorithms.pbft.Message.Opening;
import dev.faultline.algorithms.pbft.Message.Proposal;
import dev.faultline.algorithms.pbft.Message.ViewChange;
import dev.faultline.api.Batch;
import dev.faultline.api.Digest;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * What a view takes over from earlier ones: the paper's set O, which every replica computes from the NEW-VIEW.
 *
 * @param checkpoint the highest stable one; the proposals follow it without a gap
 */
record CarryOver(long view, long checkpoint, List<Proposal> proposals) {
    long last() {
        return checkpoint + proposals.size();
    }

    /**
     * For each number, the genuine certificate of the highest view wins, and a gap gets a no-op. A false certificate counts
     * as left out, which its sender could have done anyway, so those that lose need no check.
     *
     * @param span how far above a stable checkpoint a correct replica prepares
     */
    static CarryOver of(Opening opening, int span, Predicate<QuorumCertificate<Proposal>> isGenuine) {
        List<Departure> departures =
                opening.viewChanges().stream().map(ViewChange::departure).toList();
        long checkpoint = departures.stream()
                .mapToLong(departure -> departure.stable().statement().height())
                .max()
                .orElseThrow();
        List<QuorumCertificate<Proposal>> latestFirst = departures.stream()
                .flatMap(departure -> departure.prepared().stream())
                .sorted(Comparator.comparing(
                        certificate -> certificate.statement().view(), Comparator.reverseOrder()))
                .toList();
        var chosen = new TreeMap<Long, Digest>();
        for (QuorumCertificate<Proposal> certificate : latestFirst) {
            Proposal proposal = certificate.statement();
            if (proposal.view() < opening.view()
                    && proposal.sequence() > checkpoint
                    && proposal.sequence() <= checkpoint + span
                    && !chosen.containsKey(proposal.sequence())
                    && isGenuine.test(certificate)) {
                chosen.put(proposal.sequence(), proposal.digest());
            }
        }
        List<Proposal> proposals = LongStream.rangeClosed(checkpoint + 1, chosen.isEmpty() ? 0 : chosen.lastKey())
                .mapToObj(sequence ->
                        new Proposal(opening.view(), sequence, chosen.getOrDefault(sequence, Batch.EMPTY.digest())))
                .toList();
        return new CarryOver(opening.view(), checkpoint, proposals);
    }
}

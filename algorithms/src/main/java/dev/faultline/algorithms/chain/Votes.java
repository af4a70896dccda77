package dev.faultline.algorithms.chain;

import dev.faultline.algorithms.chain.Message.Vote;
import dev.faultline.algorithms.common.QuorumCertificate;
import dev.faultline.algorithms.common.Signature;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Collects votes into certificates. It keeps only each replica's newest, so no replica can fill it. */
final class Votes {
    private final Certificates certificates;
    private final SortedMap<Integer, Vote> newest = new TreeMap<>();

    Votes(Certificates certificates) {
        this.certificates = certificates;
    }

    boolean hasVoted(int replica, long round) {
        Vote vote = newest.get(replica);
        return vote != null && vote.lineage().round() >= round;
    }

    /** Returns the certificate that this vote completes. */
    Optional<QuorumCertificate<Lineage>> add(int from, Vote vote) {
        if (hasVoted(from, vote.lineage().round()) || !certificates.isValid(from, vote)) {
            return Optional.empty();
        }
        newest.put(from, vote);
        List<Signature> matching = newest.entrySet().stream()
                .filter(other -> other.getValue().lineage().equals(vote.lineage()))
                .map(other -> new Signature(other.getKey(), other.getValue().signature()))
                .toList();
        return matching.size() < certificates.quorum()
                ? Optional.empty()
                : Optional.of(new QuorumCertificate<>(vote.lineage(), matching));
    }
}

package dev.faultline.algorithms.pbft;

import dev.faultline.algorithms.common.QuorumCertificate;
import dev.faultline.algorithms.common.Signature;
import dev.faultline.algorithms.pbft.Message.Prepare;
import dev.faultline.algorithms.pbft.Message.Proposal;
import dev.faultline.api.Batch;
import dev.faultline.api.Context;
import dev.faultline.api.DurableMap;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a replica knows of each sequence number between the watermarks. All but the votes of others survives a crash. */
final class Log {
    private record Prepared(QuorumCertificate<Proposal> certificate) {}

    private record Batches(List<Batch> all) {}

    /** Each replica's first vote in the highest view in which it has voted, so votes may precede their view. */
    private static final class Phase<V> {
        private final Function<V, Proposal> subject;
        private final Map<Integer, V> votes = new HashMap<>();

        /** Asked after every message, so it must not take longer with more replicas. */
        private final Map<Proposal, Integer> counts = new HashMap<>();

        Phase(Function<V, Proposal> subject) {
            this.subject = subject;
        }

        boolean has(int replica, long view) {
            V known = votes.get(replica);
            return known != null && subject.apply(known).view() >= view;
        }

        void put(int replica, V vote) {
            V replaced = votes.put(replica, vote);
            if (replaced != null) {
                counts.computeIfPresent(subject.apply(replaced), (_, count) -> count > 1 ? count - 1 : null);
            }
            counts.merge(subject.apply(vote), 1, Integer::sum);
        }

        int count(Proposal proposal) {
            return counts.getOrDefault(proposal, 0);
        }
    }

    /** The votes on one sequence number. */
    static final class Votes {
        private final Phase<Prepare> prepares = new Phase<>(Prepare::proposal);
        private final Phase<Proposal> commits = new Phase<>(proposal -> proposal);

        boolean hasPrepare(int replica, long view) {
            return prepares.has(replica, view);
        }

        boolean hasCommit(int replica, long view) {
            return commits.has(replica, view);
        }

        void addPrepare(Prepare prepare) {
            prepares.put(prepare.signature().signer(), prepare);
        }

        void addCommit(int replica, Proposal proposal) {
            if (!hasCommit(replica, proposal.view())) {
                commits.put(replica, proposal);
            }
        }

        int preparesFor(Proposal proposal) {
            return prepares.count(proposal);
        }

        /** In the order of their signers. */
        List<Signature> signaturesFor(Proposal proposal) {
            return prepares.votes.values().stream()
                    .filter(prepare -> prepare.proposal().equals(proposal))
                    .map(Prepare::signature)
                    .sorted(Comparator.comparingInt(Signature::signer))
                    .toList();
        }

        int commitsFor(Proposal proposal) {
            return commits.count(proposal);
        }
    }

    private final DurableMap<Proposal> accepted;
    private final DurableMap<Prepared> prepared;

    /** Those of earlier views stay: a later view may return to one, and only its voters are sure to have it. */
    private final DurableMap<Batches> batches;

    private final NavigableMap<Long, Votes> votes = new TreeMap<>();

    Log(Context<?> context) {
        accepted = context.durableMap("accepted", Proposal.class);
        prepared = context.durableMap("prepared", Prepared.class);
        batches = context.durableMap("batches", Batches.class);
    }

    Votes votes(long sequence) {
        return votes.computeIfAbsent(sequence, _ -> new Votes());
    }

    /** In the view that was installed last. */
    NavigableMap<Long, Proposal> accepted() {
        return accepted.entries();
    }

    void accept(Proposal proposal) {
        accepted.put(proposal.sequence(), proposal);
    }

    void forgetAccepted() {
        accepted.removeRange(0, Long.MAX_VALUE);
    }

    /** The certificate of the highest view in which this replica has prepared the number. */
    Optional<QuorumCertificate<Proposal>> certificate(long sequence) {
        return Optional.ofNullable(prepared.get(sequence)).map(Prepared::certificate);
    }

    boolean isPrepared(long sequence, long view) {
        return certificate(sequence)
                .filter(known -> known.statement().view() >= view)
                .isPresent();
    }

    List<QuorumCertificate<Proposal>> certificatesAbove(long sequence) {
        return prepared.entries().tailMap(sequence, false).values().stream()
                .map(Prepared::certificate)
                .toList();
    }

    void keep(QuorumCertificate<Proposal> certificate) {
        prepared.put(certificate.statement().sequence(), new Prepared(certificate));
    }

    Optional<Batch> batch(Proposal proposal) {
        return proposal.digest().equals(Batch.EMPTY.digest())
                ? Optional.of(Batch.EMPTY)
                : batchesAt(proposal.sequence())
                        .filter(batch -> batch.digest().equals(proposal.digest()))
                        .findFirst();
    }

    void keep(long sequence, Batch batch) {
        batches.put(
                sequence,
                new Batches(Stream.concat(batchesAt(sequence), Stream.of(batch))
                        .distinct()
                        .toList()));
    }

    void discardUpTo(long sequence) {
        accepted.removeRange(0, sequence + 1);
        prepared.removeRange(0, sequence + 1);
        batches.removeRange(0, sequence + 1);
        votes.headMap(sequence, true).clear();
    }

    private Stream<Batch> batchesAt(long sequence) {
        Batches known = batches.get(sequence);
        return known == null ? Stream.empty() : known.all().stream();
    }
}

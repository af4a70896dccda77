package dev.faultline.algorithms.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.Subject;
import dev.faultline.algorithms.chain.Message.Proposal;
import dev.faultline.algorithms.chain.Message.Sync;
import dev.faultline.algorithms.chain.Message.Timeout;
import dev.faultline.algorithms.chain.Message.Vote;
import dev.faultline.algorithms.common.QuorumCertificate;
import dev.faultline.algorithms.common.Signature;
import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.Batch;
import dev.faultline.api.Bundle;
import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import dev.faultline.core.codec.Codec;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Replicas 0, 2 and 3 of four. They are a quorum, and say to replica 1 whatever a test likes. */
final class Others {
    final Subject<Message> subject;
    private final Rotation rotation;
    private long bundles;

    Others(AlgorithmProvider<Message> algorithm, int roundsPerLeader) {
        subject = new Subject<>(algorithm, 4, "roundsPerLeader: " + roundsPerLeader);
        rotation = new Rotation(4, roundsPerLeader);
    }

    /** The messages of a type; a broadcast counts once. */
    static <T> List<T> only(Class<T> type, List<Message> sent) {
        return sent.stream().filter(type::isInstance).map(type::cast).distinct().toList();
    }

    static Lineage lineage(Proposal proposal) {
        return proposal.qc().statement().extend(new BlockId(proposal.round(), digest(proposal.block())));
    }

    Bundle newBundle() {
        return new Bundle(
                0, bundles++, 0, Bytes.wrap(ByteBuffer.allocate(5).putInt(1).array()));
    }

    /** A block with a new request. If it leaves a gap, the timeouts report the certificate that it extends. */
    Proposal block(long round, QuorumCertificate<Lineage> qc) {
        long certified = qc.statement().round();
        return new Proposal(
                round,
                new Batch(List.of(newBundle())),
                qc,
                certified == round - 1 ? Optional.empty() : Optional.of(tc(round - 1, certified)));
    }

    Proposal first(long round) {
        return block(round, Certificates.GENESIS);
    }

    Proposal child(long round, Proposal parent) {
        return block(round, qc(parent));
    }

    QuorumCertificate<Lineage> qc(Proposal proposal) {
        return qc(proposal, 0, 2, 3);
    }

    QuorumCertificate<Lineage> qc(Proposal proposal, int... voters) {
        Lineage lineage = lineage(proposal);
        return new QuorumCertificate<>(
                lineage,
                IntStream.of(voters)
                        .mapToObj(voter -> new Signature(voter, sign(voter, lineage)))
                        .toList());
    }

    /** Only one member reports the given certificate, and the others none. */
    TimeoutCertificate tc(long round, long qcRound) {
        return new TimeoutCertificate(round, List.of(entry(0, round, 0), entry(2, round, qcRound), entry(3, round, 0)));
    }

    TimeoutCertificate.Entry entry(int signer, long round, long qcRound) {
        return new TimeoutCertificate.Entry(signer, qcRound, sign(signer, new Certificates.TimedOut(round, qcRound)));
    }

    Vote vote(int voter, Proposal proposal) {
        return new Vote(lineage(proposal), sign(voter, lineage(proposal)));
    }

    Timeout timeout(int sender, long round, QuorumCertificate<Lineage> qc, Optional<Vote> vote) {
        return new Timeout(
                round,
                new Sync(qc, Optional.empty()),
                vote,
                entry(sender, round, qc.statement().round()).signature());
    }

    /** Sends the proposal as its round's leader, and returns whether the subject votes for it. */
    boolean propose(Proposal proposal) {
        return only(Vote.class, subject.hear(rotation.leaderOf(proposal.round()), proposal)).stream()
                .anyMatch(vote -> vote.lineage().equals(lineage(proposal)));
    }

    /** Proposes the block, which must get the subject's vote. */
    Proposal accepted(Proposal proposal) {
        assertThat(propose(proposal)).as("a vote in round %d", proposal.round()).isTrue();
        return proposal;
    }

    List<Message> show(QuorumCertificate<Lineage> qc) {
        return subject.hear(0, new Sync(qc, Optional.empty()));
    }

    long round() {
        Sync sync = only(Sync.class, subject.hear(0, new Message.FetchSync())).getFirst();
        return 1
                + sync.tc()
                        .map(TimeoutCertificate::round)
                        .orElse(sync.qc().statement().round());
    }

    private Bytes sign(int signer, Record statement) {
        return subject.crypto().sign(signer, digest(statement));
    }

    @SuppressWarnings("unchecked") // The codec is that of the value's own class.
    private static Digest digest(Record value) {
        return Codec.of((Class<Record>) value.getClass()).digest(value);
    }
}

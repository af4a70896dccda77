package dev.faultline.algorithms.pbft;

import static dev.faultline.algorithms.ScriptedCluster.MOMENT;
import static dev.faultline.algorithms.ScriptedCluster.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.Improvised;
import dev.faultline.algorithms.ScriptedCluster;
import dev.faultline.algorithms.common.Checkpoint;
import dev.faultline.algorithms.common.CheckpointId;
import dev.faultline.algorithms.common.Notary;
import dev.faultline.algorithms.common.QuorumCertificate;
import dev.faultline.algorithms.common.Signature;
import dev.faultline.algorithms.pbft.Message.Body;
import dev.faultline.algorithms.pbft.Message.Commit;
import dev.faultline.algorithms.pbft.Message.Departure;
import dev.faultline.algorithms.pbft.Message.NewView;
import dev.faultline.algorithms.pbft.Message.Opening;
import dev.faultline.algorithms.pbft.Message.PrePrepare;
import dev.faultline.algorithms.pbft.Message.Prepare;
import dev.faultline.algorithms.pbft.Message.Proposal;
import dev.faultline.algorithms.pbft.Message.Resend;
import dev.faultline.algorithms.pbft.Message.ViewChange;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Digest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Replica 3 is real, and the test speaks for the other three. The high watermark is at 16. */
class RulesTest {
    private static final int SUBJECT = 3;

    private final ScriptedCluster cluster =
            new ScriptedCluster(new PbftProvider(), 4, "checkpointPeriod: 4, maxBatchBytes: 100");
    private final List<BroadcastContext<Message>> others = new ArrayList<>();
    private final Batch first = cluster.newBatch();
    private final Batch second = cluster.newBatch();

    RulesTest() {
        IntStream.range(0, SUBJECT).forEach(id -> cluster.corrupt(id, Improvised.puppet(Message.class, others::add)));
        cluster.startAll();
    }

    private void send(int from, Message message) {
        others.get(from).send(SUBJECT, message);
        cluster.settle();
    }

    private Signature sign(int signer, Record statement) {
        return new Notary(others.get(signer)).sign(statement);
    }

    private static Proposal proposal(long view, long sequence, Batch batch) {
        return new Proposal(view, sequence, batch.digest());
    }

    private Proposal prePrepare(int from, long view, long sequence, Batch batch) {
        Proposal proposal = proposal(view, sequence, batch);
        send(from, new PrePrepare(view, sequence, batch, sign(from, proposal)));
        return proposal;
    }

    private void prepare(int from, Proposal proposal) {
        send(from, new Prepare(proposal, sign(from, proposal)));
    }

    private QuorumCertificate<Proposal> certificate(Proposal proposal, int... signers) {
        return new QuorumCertificate<>(
                proposal,
                IntStream.of(signers).mapToObj(id -> sign(id, proposal)).toList());
    }

    private ViewChange viewChange(int from, long view, List<QuorumCertificate<Proposal>> prepared) {
        var departure = new Departure(view, Checkpoint.GENESIS, prepared);
        return new ViewChange(departure, sign(from, departure));
    }

    private ViewChange viewChange(int from, long view) {
        return viewChange(from, view, List.of());
    }

    private void newView(int signer, long view, ViewChange... viewChanges) {
        var opening = new Opening(view, List.of(viewChanges));
        send(signer, new NewView(opening, sign(signer, opening)));
    }

    private List<Proposal> prepares() {
        return cluster.sent(SUBJECT, Prepare.class).stream()
                .map(Prepare::proposal)
                .toList();
    }

    private List<Departure> departures() {
        return cluster.sent(SUBJECT, ViewChange.class).stream()
                .map(ViewChange::departure)
                .toList();
    }

    @Test
    void acceptsOneDigestForANumberAlsoAfterARestart() {
        Proposal accepted = prePrepare(0, 0, 1, first);
        prePrepare(0, 0, 1, second);
        cluster.start(SUBJECT);
        prePrepare(0, 0, 1, second);

        assertThat(prepares()).containsExactly(accepted);
    }

    @Test
    void acceptsOnlyWhatThePrimarySignedBetweenTheWatermarks() {
        prePrepare(1, 0, 1, first);
        prePrepare(0, 4, 1, first);
        prePrepare(0, 0, 0, first);
        prePrepare(0, 0, 17, first);
        prePrepare(
                0,
                0,
                1,
                new Batch(List.of(
                        cluster.newBatch(60).bundles().getFirst(),
                        cluster.newBatch(60).bundles().getFirst())));
        send(0, new PrePrepare(0, 1, first, sign(0, proposal(0, 1, second))));
        send(0, new PrePrepare(0, 1, first, sign(1, proposal(0, 1, first))));
        Proposal last = prePrepare(0, 0, 16, first);

        assertThat(prepares()).containsExactly(last);
    }

    @Test
    void commitsOnlyOnAQuorumOfGenuineMatchingPrepares() {
        Proposal proposal = prePrepare(0, 0, 1, first);
        prepare(0, proposal);
        prepare(1, proposal(0, 1, second));
        prepare(1, proposal);
        send(1, new Prepare(proposal, sign(2, proposal)));
        send(2, new Prepare(proposal, sign(2, proposal(0, 2, first))));
        assertThat(cluster.sent(SUBJECT, Commit.class)).isEmpty();

        prepare(2, proposal);
        assertThat(cluster.sent(SUBJECT, Commit.class)).containsExactly(new Commit(proposal));
    }

    @Test
    void executesInOrderOnAQuorumOfMatchingCommitsThatMayComeEarly() {
        Proposal later = proposal(0, 2, second);
        send(0, new Commit(later));
        send(1, new Commit(later));
        prepare(1, later);
        prePrepare(0, 0, 2, second);
        Proposal earlier = prePrepare(0, 0, 1, first);
        prepare(1, earlier);
        send(0, new Commit(earlier));
        send(0, new Commit(earlier));
        send(1, new Commit(proposal(1, 1, first)));
        assertThat(cluster.position(SUBJECT)).isZero();

        send(2, new Commit(earlier));
        assertThat(List.of(cluster.positionOf(first), cluster.positionOf(second)))
                .containsExactly(1L, 2L);
    }

    @Test
    void stopsVotingWhenItLeavesAndShowsWhatItPreparedAlsoAfterARestart() {
        Proposal prepared = prePrepare(0, 0, 1, first);
        prepare(1, prepared);
        Proposal open = prePrepare(0, 0, 2, second);
        cluster.start(SUBJECT);
        cluster.request();
        cluster.pass(TIMEOUT);
        cluster.start(SUBJECT);
        prePrepare(0, 0, 3, second);
        prePrepare(1, 1, 3, second);
        IntStream.range(0, SUBJECT).forEach(id -> prepare(id, open));

        assertThat(departures()).hasSize(1);
        assertThat(departures().getFirst().prepared())
                .extracting(QuorumCertificate::statement)
                .containsExactly(prepared);
        assertThat(prepares()).containsExactly(prepared, open);
        assertThat(cluster.sent(SUBJECT, Commit.class)).containsExactly(new Commit(prepared));
    }

    @Test
    void joinsTheLowerViewOfTwoReplicasButNeverOneAlone() {
        send(0, viewChange(0, Long.MAX_VALUE));
        send(1, viewChange(0, 5));
        assertThat(departures()).isEmpty();

        send(1, viewChange(1, 2));
        assertThat(departures()).extracting(Departure::view).containsExactly(2L);
    }

    @Test
    void timesTheNextViewOnlyOnceAQuorumHasLeftAndTwiceAsLong() {
        cluster.request();
        cluster.pass(Duration.ofSeconds(20));
        send(0, viewChange(0, 1));
        send(2, viewChange(2, 1));
        cluster.pass(TIMEOUT.plus(MOMENT).minusMillis(50));
        assertThat(departures()).extracting(Departure::view).containsExactly(1L);

        cluster.pass(MOMENT);
        assertThat(departures()).extracting(Departure::view).containsExactly(1L, 2L);
    }

    @Test
    void refusesANewViewWithoutAQuorumOfGenuineViewChangesForIt() {
        ViewChange zero = viewChange(0, 1);
        ViewChange one = viewChange(1, 1);
        ViewChange two = viewChange(2, 1);
        var unproven = new Departure(
                1, new QuorumCertificate<>(new Checkpoint(4, Digest.ZERO, CheckpointId.GENESIS), List.of()), List.of());
        newView(1, 1, zero, one);
        newView(1, 1, zero, one, one);
        newView(1, 1, zero, one, viewChange(2, 2));
        newView(
                1,
                1,
                zero,
                one,
                new ViewChange(two.departure(), new Signature(2, one.signature().bytes())));
        newView(1, 1, zero, one, new ViewChange(unproven, sign(2, unproven)));
        newView(2, 1, zero, one, two);
        assertThat(cluster.views(SUBJECT)).containsExactly(0L);

        newView(1, 1, zero, one, two);
        assertThat(cluster.views(SUBJECT)).containsExactly(1L);
    }

    @Test
    void aNewViewTakesTheHighestGenuineCertificateAndFillsGaps() {
        Batch forged = cluster.newBatch();
        prePrepare(0, 0, 2, first);
        newView(
                2,
                6,
                viewChange(
                        0,
                        6,
                        List.of(
                                certificate(proposal(0, 2, first), 0, 1, 2),
                                certificate(proposal(0, 17, first), 0, 1, 2))),
                viewChange(1, 6, List.of(certificate(proposal(1, 2, second), 0, 1, 2))),
                viewChange(
                        2,
                        6,
                        List.of(
                                certificate(proposal(5, 2, forged), 2, 2, 2),
                                certificate(proposal(5, 3, forged), 2, 2, 2))));
        prePrepare(2, 6, 2, forged);
        send(2, new Body(2, forged));
        assertThat(prepares()).containsExactly(proposal(0, 2, first), proposal(6, 1, Batch.EMPTY));

        send(1, new Body(2, second));
        prePrepare(2, 6, 3, first);
        assertThat(prepares()).hasSize(4).endsWith(proposal(6, 2, second), proposal(6, 3, first));
    }

    @Test
    void keepsACertificateAndItsBatchThroughAViewThatPassesThemOver() {
        Proposal prepared = prePrepare(0, 0, 1, first);
        prepare(1, prepared);
        newView(1, 1, viewChange(0, 1), viewChange(1, 1), viewChange(2, 1));
        prePrepare(1, 1, 1, second);
        send(0, viewChange(0, 2));
        send(1, viewChange(1, 2));
        send(2, new Resend(List.of(), List.of(), List.of(prepared)));

        assertThat(departures().getLast().prepared())
                .extracting(QuorumCertificate::statement)
                .containsExactly(prepared);
        assertThat(cluster.sent(SUBJECT, Body.class)).containsExactly(new Body(1, first));
    }
}

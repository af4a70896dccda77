package dev.faultline.algorithms.dag;

import dev.faultline.algorithms.common.Notary;
import dev.faultline.algorithms.common.QuorumCertificate;
import dev.faultline.algorithms.dag.BullsharkMessage.Certificate;
import dev.faultline.algorithms.dag.BullsharkMessage.FetchHeader;
import dev.faultline.algorithms.dag.BullsharkMessage.Header;
import dev.faultline.algorithms.dag.BullsharkMessage.HeaderId;
import dev.faultline.algorithms.dag.BullsharkMessage.Reminder;
import dev.faultline.algorithms.dag.BullsharkMessage.Vote;
import dev.faultline.algorithms.dag.CertifiedVertex.Signed;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Timer;
import java.time.Duration;

/**
 * Partially synchronous Bullshark. A quorum's signatures certify each vertex. Each even round has an anchor, for which
 * the next round's vertices vote by pointing to it.
 */
final class Bullshark extends DagReplica implements AtomicBroadcast<BullsharkMessage> {
    private static final int ANCHOR_SPACING = 2;

    /** A replica waits for its own certificate until the others are this far ahead. */
    private static final int ABANDON_AFTER_ROUNDS = 4;

    private static final int MOST_DOUBLINGS = 5;

    private final BroadcastContext<BullsharkMessage> context;
    private final Notary notary;
    private final OwnHeader own;
    private final PeerHeaders headers;
    private final Timer roundTimer;
    private long timedRound;

    Bullshark(BroadcastContext<BullsharkMessage> context) {
        super(context, context.replicas() - context.tolerated(), ANCHOR_SPACING);
        this.context = context;
        notary = new Notary(context);
        own = new OwnHeader(context, notary, settings.quorums().byzantine());
        headers = new PeerHeaders(context, notary, dag);
        roundTimer = context.timer("round", this::advance);
    }

    @Override
    public void onMessage(int from, BullsharkMessage message) {
        ledger.peers().onHeard(from);
        switch (message) {
            case Header header -> onHeader(from, header.vertex());
            case Vote vote -> own.onVote(from, vote).ifPresent(this::onOwnCertificate);
            case Certificate certificate -> onCertificate(from, certificate.votes());
            case Reminder reminder -> {
                headers.find(reminder.header())
                        .ifPresentOrElse(
                                vertex -> onHeader(from, vertex),
                                () -> context.send(
                                        from,
                                        new FetchHeader(reminder.header().slot().round())));
            }
            case FetchHeader fetch -> own.resend(from, fetch.round());
            case Upkeep upkeep -> onUpkeep(from, upkeep);
        }
    }

    private void onHeader(int from, Vertex vertex) {
        if (vertex.slot().creator() == from && isWellFormed(vertex)) {
            headers.add(vertex);
            dag.firstMissing(vertex).ifPresent(missing -> fetcher.onShown(from, missing));
            advanceSoon();
        }
    }

    private void onOwnCertificate(QuorumCertificate<HeaderId> votes) {
        context.broadcast(new Certificate(votes));
        onVertex(context.self(), new CertifiedVertex(own.vertex(), new Signed(votes.signatures())));
    }

    private void onCertificate(int from, QuorumCertificate<HeaderId> votes) {
        headers.find(votes.statement())
                .ifPresentOrElse(
                        vertex -> onVertex(from, new CertifiedVertex(vertex, new Signed(votes.signatures()))),
                        () -> fetcher.onShown(from, votes.statement().slot()));
    }

    /** Two quorums share a correct replica, and that signs one header for a slot. */
    @Override
    boolean isGenuine(CertifiedVertex certified) {
        return certified.proof() instanceof Signed signed
                && notary.verify(
                        new QuorumCertificate<>(HeaderId.of(certified.vertex(), context), signed.votes()),
                        settings.quorums().byzantine());
    }

    @Override
    void retry() {
        if (awaitsCertificate()) {
            own.remind();
        }
    }

    @Override
    void advance() {
        headers.voteForReady();
        long round = dag.completeRound();
        if (round != timedRound) {
            timedRound = round;
            roundTimer.start(timeout(round));
        }
        if (awaitsCertificate() || own.round() > round || !mayPropose()) {
            return;
        }
        if (own.round() < round
                && leaderOf(round).equals(new Slot(round, context.self()))
                && !dag.isSettled(leaderOf(round))) {
            // A laggard skips rounds, but not the one in which the others wait for its anchor.
            own.propose(newVertex(round));
        } else if ((isNeeded(round + 1) || headers.anyIn(round + 1)) && mayLeave(round)) {
            own.propose(newVertex(round + 1));
        }
    }

    private boolean awaitsCertificate() {
        return !dag.isSettled(new Slot(own.round(), context.self()))
                && dag.completeRound() < own.round() + ABANDON_AFTER_ROUNDS;
    }

    /** Waiting gives a timely anchor its votes. Safety does not depend on it. */
    private boolean mayLeave(long round) {
        Slot anchor = leaderOf(round);
        if (!roundTimer.isRunning()
                || (settings.skipSilentLeaders() && !ledger.peers().couldLead(anchor.creator()))) {
            return true;
        }
        if (round == anchor.round()) {
            return dag.isSettled(anchor);
        }
        int votes = dag.supporters(anchor, round).cardinality();
        return votes >= settings.quorums().oneCorrect()
                || dag.creators(round).cardinality() - votes >= context.replicas() - context.tolerated();
    }

    /** Faulty leaders explain f missed anchors in a row. Each further one doubles the timeout. */
    private Duration timeout(long round) {
        long missed = (round - ledger.cursor().round()) / ANCHOR_SPACING - 1;
        return settings.leaderTimeout().multipliedBy(1L << Math.clamp(missed - context.tolerated(), 0, MOST_DOUBLINGS));
    }

    /** Every later vertex has n−f parents, one of them among f+1 voters, so every later anchor reaches this one. */
    @Override
    void tryCommit(long round) {
        Slot anchor = leaderOf(round);
        if (round > anchor.round()
                && anchor.round() > ledger.cursor().round()
                && dag.supporters(anchor, round).cardinality()
                        >= settings.quorums().oneCorrect()) {
            commit(anchor);
        }
    }

    /** The anchor of an even round, or the one that an odd round votes on. */
    @Override
    Slot leaderOf(long round) {
        long number = round / ANCHOR_SPACING;
        return new Slot(number * ANCHOR_SPACING, settings.primaryOf(number));
    }
}

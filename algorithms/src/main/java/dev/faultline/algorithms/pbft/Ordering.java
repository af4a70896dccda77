package dev.faultline.algorithms.pbft;

import dev.faultline.algorithms.common.Ledger;
import dev.faultline.algorithms.common.Notary;
import dev.faultline.algorithms.common.Pipeline;
import dev.faultline.algorithms.common.QuorumCertificate;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.pbft.Message.Body;
import dev.faultline.algorithms.pbft.Message.Commit;
import dev.faultline.algorithms.pbft.Message.Executed;
import dev.faultline.algorithms.pbft.Message.PrePrepare;
import dev.faultline.algorithms.pbft.Message.Prepare;
import dev.faultline.algorithms.pbft.Message.Proposal;
import dev.faultline.algorithms.pbft.Message.Status;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Cell;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The normal case: pre-prepare, prepare, commit and execute. */
final class Ordering {
    private final BroadcastContext<Message> context;
    private final Settings settings;
    private final int quorum;
    private final Notary notary;
    private final Ledger<Executed> ledger;
    private final Log log;
    private final Pipeline pipeline;
    private final Cell view;
    private final Cell installedView;

    /** The last sequence number that the NEW-VIEW of the installed view settles. */
    private final Cell carriedOver;

    private final NavigableMap<Long, Proposal> withoutBatch = new TreeMap<>();
    private long lastPrepare;
    private long lastCommit;

    Ordering(BroadcastContext<Message> context, Settings settings, Notary notary, Ledger<Executed> ledger, Log log) {
        this.context = context;
        this.settings = settings;
        this.notary = notary;
        this.ledger = ledger;
        this.log = log;
        quorum = settings.quorums().byzantine();
        pipeline = new Pipeline(context, settings.pipeline(), this::proceed);
        view = context.cell("view");
        installedView = context.cell("installedView");
        carriedOver = context.cell("carriedOver");
    }

    long view() {
        return view.get();
    }

    /** False from a VIEW-CHANGE until the NEW-VIEW. */
    boolean isInstalled() {
        return installedView.get() == view();
    }

    Status status() {
        return new Status(view(), isInstalled(), lastPrepare, lastCommit);
    }

    /** Proposals that a NEW-VIEW has carried over, and for which this replica cannot vote yet. */
    Collection<Proposal> withoutBatch() {
        return withoutBatch.values();
    }

    /** The distance from a stable checkpoint to its high watermark: twice what a primary uses, for backups that lag. */
    static int span(Settings settings) {
        return 2 * settings.window();
    }

    /** A replica that is a little behind the stable checkpoint may still finish what it has begun. */
    private long lowWatermark() {
        return Math.clamp(ledger.height(), ledger.stableHeight() - settings.window(), ledger.stableHeight());
    }

    boolean isBetweenWatermarks(long sequence) {
        return sequence > lowWatermark() && sequence <= ledger.stableHeight() + span(settings);
    }

    private boolean propose() {
        if (!isInstalled()
                || settings.primaryOf(view()) != context.self()
                || !context.requests().anyToTake()) {
            return false;
        }
        long settled = Math.max(carriedOver.get(), Math.max(ledger.height(), ledger.stableHeight()));
        long sequence = 1
                + Math.max(
                        settled, log.accepted().isEmpty() ? 0 : log.accepted().lastKey());
        if (sequence > ledger.stableHeight() + settings.window() || !pipeline.admits(sequence - 1 - ledger.height())) {
            return false;
        }
        Batch batch = context.requests().take(settings.maxBatchBytes());
        var prePrepare =
                new PrePrepare(view(), sequence, batch, notary.sign(new Proposal(view(), sequence, batch.digest())));
        context.broadcast(prePrepare);
        pipeline.onProposed(sequence);
        lastPrepare = sequence;
        onPrePrepare(context.self(), prePrepare);
        return true;
    }

    void onPrePrepare(int from, PrePrepare message) {
        long sequence = message.sequence();
        if (message.view() == view()
                && isInstalled()
                && from == settings.primaryOf(view())
                && sequence > carriedOver.get()
                && isBetweenWatermarks(sequence)
                && !log.accepted().containsKey(sequence)
                && message.batch().fits(settings.maxBatchBytes())
                && message.signature().signer() == from
                && notary.verify(message.proposal(), message.signature())) {
            log.keep(sequence, message.batch());
            log.accept(message.proposal());
            log.votes(sequence).addPrepare(new Prepare(message.proposal(), message.signature()));
            advance(sequence);
        }
    }

    void onPrepare(int from, Prepare prepare) {
        Proposal proposal = prepare.proposal();
        long sequence = proposal.sequence();
        if (proposal.view() >= view()
                && isBetweenWatermarks(sequence)
                && !log.isPrepared(sequence, proposal.view())
                && !log.votes(sequence).hasPrepare(from, proposal.view())
                && prepare.signature().signer() == from
                && notary.verify(proposal, prepare.signature())) {
            log.votes(sequence).addPrepare(prepare);
            advance(sequence);
        }
    }

    void onCommit(int from, Proposal proposal) {
        if (isBetweenWatermarks(proposal.sequence())) {
            log.votes(proposal.sequence()).addCommit(from, proposal);
        }
    }

    void onBody(Body body) {
        Proposal wanted = withoutBatch.get(body.sequence());
        if (wanted != null && wanted.digest().equals(body.batch().digest())) {
            withoutBatch.remove(body.sequence());
            log.keep(body.sequence(), body.batch());
            advance(body.sequence());
        }
    }

    /** Casts the votes that are due on an accepted proposal. */
    private void advance(long sequence) {
        Proposal proposal = log.accepted().get(sequence);
        if (proposal == null || !isInstalled()) {
            return;
        }
        if (log.batch(proposal).isEmpty()) {
            withoutBatch.put(sequence, proposal);
            return;
        }
        Log.Votes votes = log.votes(sequence);
        if (!votes.hasPrepare(context.self(), view())) {
            var prepare = new Prepare(proposal, notary.sign(proposal));
            votes.addPrepare(prepare);
            context.broadcast(prepare);
            lastPrepare = Math.max(lastPrepare, sequence);
        }
        if (votes.preparesFor(proposal) >= quorum && !log.isPrepared(sequence, view())) {
            log.keep(new QuorumCertificate<>(
                    proposal, votes.signaturesFor(proposal).subList(0, quorum)));
        }
        if (log.isPrepared(sequence, view()) && !votes.hasCommit(context.self(), view())) {
            votes.addCommit(context.self(), proposal);
            context.broadcast(new Commit(proposal));
            lastCommit = Math.max(lastCommit, sequence);
        }
    }

    /** Executes in order what is committed, and proposes for as long as there is room. */
    void proceed() {
        do {
            for (var next = nextCommitted(); next.isPresent(); next = nextCommitted()) {
                ledger.append(new Executed(ledger.height() + 1), List.of(next.get()));
            }
            pipeline.onExecuted(ledger.height());
        } while (propose());
    }

    private Optional<Batch> nextCommitted() {
        long sequence = ledger.height() + 1;
        return log.certificate(sequence)
                .map(QuorumCertificate::statement)
                .filter(proposal -> log.votes(sequence).commitsFor(proposal) >= quorum)
                .flatMap(log::batch);
    }

    void collectGarbage() {
        log.discardUpTo(lowWatermark());
        withoutBatch.headMap(lowWatermark(), true).clear();
    }

    /** Stops voting until a view from {@code next} on is installed. */
    void leaveFor(long next) {
        view.set(next);
        withoutBatch.clear();
        pipeline.reset();
        lastPrepare = 0;
        lastCommit = 0;
    }

    void install(CarryOver carryOver) {
        leaveFor(carryOver.view());
        installedView.set(view());
        carriedOver.set(carryOver.last());
        log.forgetAccepted();
        carryOver.proposals().stream()
                .filter(proposal -> isBetweenWatermarks(proposal.sequence()))
                .forEach(log::accept);
        context.requests().putBack();
        resume();
    }

    /** Takes up the installed view, also after a restart. */
    void resume() {
        context.reportView(view(), settings.primaryOf(view()));
        log.accepted().keySet().forEach(this::advance);
    }
}

package dev.faultline.algorithms.pbft;

import dev.faultline.algorithms.common.BackOff;
import dev.faultline.algorithms.common.Ledger;
import dev.faultline.algorithms.common.Notary;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.pbft.Message.Body;
import dev.faultline.algorithms.pbft.Message.Commit;
import dev.faultline.algorithms.pbft.Message.Executed;
import dev.faultline.algorithms.pbft.Message.FetchView;
import dev.faultline.algorithms.pbft.Message.PrePrepare;
import dev.faultline.algorithms.pbft.Message.Prepare;
import dev.faultline.algorithms.pbft.Message.Proposal;
import dev.faultline.algorithms.pbft.Message.Resend;
import dev.faultline.algorithms.pbft.Message.Status;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Asks a peer again for what its status shows to be lost. While nothing is lost, nothing is sent twice. */
final class Retransmission {
    private static final int MOST_NUMBERS = 256;
    private static final int ANSWER_BYTES = 4 << 20;

    /** Spaces out the questions to one peer for as long as the same thing is missing. */
    private final class Asking {
        private final BackOff patience = settings.newFetchTimeout(1);
        private long subject;
        private long askedAt;

        boolean isDue(long missing) {
            if (missing != subject) {
                patience.reset();
            } else if (context.nanoTime() - askedAt < patience.nanos()) {
                return false;
            } else {
                patience.increase();
            }
            subject = missing;
            askedAt = context.nanoTime();
            return true;
        }
    }

    private final BroadcastContext<Message> context;
    private final Settings settings;
    private final Notary notary;
    private final Ledger<Executed> ledger;
    private final Log log;
    private final Ordering ordering;
    private final ViewChanges viewChanges;
    private final Map<Integer, Asking> forViews = new HashMap<>();
    private final Map<Integer, Asking> forNumbers = new HashMap<>();

    Retransmission(
            BroadcastContext<Message> context,
            Settings settings,
            Notary notary,
            Ledger<Executed> ledger,
            Log log,
            Ordering ordering,
            ViewChanges viewChanges) {
        this.context = context;
        this.settings = settings;
        this.notary = notary;
        this.ledger = ledger;
        this.log = log;
        this.ordering = ordering;
        this.viewChanges = viewChanges;
    }

    void onStatus(int peer, Status status) {
        if (viewChanges.isAhead(status.view())
                && (status.installed() || !viewChanges.hasViewChange(peer, status.view()))
                && forViews.computeIfAbsent(peer, _ -> new Asking()).isDue(status.view())) {
            context.send(peer, new FetchView());
        }
        Resend missing = missingFrom(peer, status);
        Stream.of(
                        missing.prePrepares().stream(),
                        missing.votes().stream(),
                        missing.batches().stream().map(Proposal::sequence))
                .flatMap(numbers -> numbers)
                .min(Comparator.naturalOrder())
                .filter(first ->
                        forNumbers.computeIfAbsent(peer, _ -> new Asking()).isDue(first))
                .ifPresent(_ -> context.send(peer, missing));
    }

    private Resend missingFrom(int peer, Status status) {
        long view = ordering.view();
        var prePrepares = new ArrayList<Long>();
        var votes = new ArrayList<Long>();
        long last = ordering.isInstalled() && status.view() == view
                ? Math.min(status.lastPrepare(), ledger.height() + MOST_NUMBERS)
                : 0;
        for (long sequence = ledger.height() + 1;
                sequence <= last && ordering.isBetweenWatermarks(sequence);
                sequence++) {
            Log.Votes known = log.votes(sequence);
            if (peer == settings.primaryOf(view) && !log.accepted().containsKey(sequence)) {
                prePrepares.add(sequence);
            }
            if ((!known.hasPrepare(peer, view) && !log.isPrepared(sequence, view))
                    || (!known.hasCommit(peer, view) && sequence <= status.lastCommit())) {
                votes.add(sequence);
            }
        }
        return new Resend(
                prePrepares,
                votes,
                ordering.withoutBatch().stream().limit(MOST_NUMBERS).toList());
    }

    void onFetchView(int peer) {
        viewChanges.evidence().ifPresent(evidence -> context.send(peer, evidence));
    }

    void onResend(int peer, Resend wanted) {
        sendBatches(peer, wanted.batches().stream(), (proposal, batch) -> new Body(proposal.sequence(), batch));
        if (settings.primaryOf(ordering.view()) == context.self()) {
            sendBatches(
                    peer,
                    votedFor(wanted.prePrepares()),
                    (proposal, batch) ->
                            new PrePrepare(proposal.view(), proposal.sequence(), batch, notary.sign(proposal)));
        }
        votedFor(wanted.votes()).forEach(proposal -> {
            context.send(peer, new Prepare(proposal, notary.sign(proposal)));
            if (log.isPrepared(proposal.sequence(), proposal.view())) {
                context.send(peer, new Commit(proposal));
            }
        });
    }

    private Stream<Proposal> votedFor(List<Long> sequences) {
        return sequences.stream()
                .limit(MOST_NUMBERS)
                .flatMap(sequence -> Stream.ofNullable(log.accepted().get(sequence)))
                .filter(proposal -> proposal.view() == ordering.view()
                        && log.batch(proposal).isPresent());
    }

    private void sendBatches(int peer, Stream<Proposal> proposals, BiFunction<Proposal, Batch, Message> message) {
        long room = ANSWER_BYTES;
        for (Proposal proposal : proposals.limit(MOST_NUMBERS).toList()) {
            Optional<Batch> batch = log.batch(proposal);
            if (batch.isPresent() && room > 0) {
                context.send(peer, message.apply(proposal, batch.get()));
                room -= batch.get().weight();
            }
        }
    }
}

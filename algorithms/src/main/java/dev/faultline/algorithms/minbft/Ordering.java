package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.common.CheckpointId;
import dev.faultline.algorithms.common.Pipeline;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.common.Tally;
import dev.faultline.algorithms.minbft.Certified.Proposal;
import dev.faultline.algorithms.minbft.Message.Commit;
import dev.faultline.algorithms.minbft.Message.Prepare;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.TrustedCounter.Certificate;
import dev.faultline.api.TrustedCounter.Mark;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The normal case: the primary prepares, the backups commit, and a batch with a majority's votes is executed. */
final class Ordering {
    /** A laggard keeps this many windows below the stable checkpoint, to go on from a snapshot that took a while. */
    private static final int WINDOWS_KEPT = 2;

    private static final int BATCHES_PER_POSITION = 4;

    /** One position of the installed view. A COMMIT can come before the proposal's turn in the primary's stream. */
    private static final class Slot {
        final Tally<Proposal, Certificate> votes = new Tally<>();

        @Nullable
        Proposal proposal;
    }

    private final BroadcastContext<Message> context;
    private final Settings settings;
    private final Views views;
    private final OwnLog log;
    private final Batches batches;
    private final MissingBatches missing;
    private final Checkpoints checkpoints;
    private final Pipeline pipeline;
    private final NavigableMap<Long, Slot> slots = new TreeMap<>();
    private long executedView;

    Ordering(
            BroadcastContext<Message> context,
            Settings settings,
            Views views,
            OwnLog log,
            Batches batches,
            MissingBatches missing,
            Checkpoints checkpoints,
            Pipeline pipeline) {
        this.context = context;
        this.settings = settings;
        this.views = views;
        this.log = log;
        this.batches = batches;
        this.missing = missing;
        this.checkpoints = checkpoints;
        this.pipeline = pipeline;
    }

    long horizon() {
        return views.start().horizon(checkpoints.stable(), settings.window());
    }

    /** No vote is kept on the positions up to this one. */
    long floor() {
        long stable = checkpoints.stable().position();
        return Math.clamp(context.delivered(), stable - (long) WINDOWS_KEPT * settings.window(), stable);
    }

    /** Whether the current view has shown that it works, by executing a batch of its own. */
    boolean isSettled() {
        return executedView >= views.current();
    }

    boolean isReadyFor(Mark vote) {
        long view = views.installed().view();
        return vote.view() < view || (vote.view() == view && vote.position() <= horizon());
    }

    /** Whether to store a batch before its proposal's turn. A liar gets bounded room, and a wrong no costs a fetch. */
    boolean mayNeed(Proposal proposal) {
        return proposal.view() == views.current()
                && proposal.sender() == settings.primaryOf(proposal.view())
                && proposal.position() > floor()
                && proposal.position() <= horizon() + settings.window()
                && batches.countAt(proposal.position()) < BATCHES_PER_POSITION;
    }

    void onProposal(Proposal proposal) {
        if (isOpen(proposal) && proposal.sender() == settings.primaryOf(proposal.view())) {
            Slot slot = slotOf(proposal);
            slot.proposal = proposal;
            count(slot, proposal, proposal.ui());
        }
    }

    void onCommit(Commit commit) {
        if (isOpen(commit.proposal())) {
            count(slotOf(commit.proposal()), commit.proposal(), commit.ui());
        }
    }

    boolean lacksDecisionOn(Proposal proposal) {
        return isOpen(proposal) && isReadyFor(proposal.mark()) && decided(proposal.position()) == null;
    }

    /** Takes a genuine decision. It replaces the slot, where a liar may have spent its vote on something else. */
    void onDecision(Decision decision) {
        Proposal proposal = decision.proposal();
        var slot = new Slot();
        slot.proposal = proposal;
        slots.put(proposal.position(), slot);
        decision.votes().forEach(vote -> count(slot, proposal, vote));
    }

    /** The installed view's decisions above the position, which are kept until a checkpoint covers them. */
    List<Decision> decisionsAbove(long position) {
        return slots.tailMap(position, false).entrySet().stream()
                .flatMap(slot -> Stream.ofNullable(decided(slot.getKey()))
                        .map(proposal ->
                                new Decision(proposal, slot.getValue().votes.ballots(proposal))))
                .limit(settings.pipeline())
                .toList();
    }

    void onInstalled() {
        slots.clear();
        pipeline.reset();
        missing.clear();
        missing.require(
                views.start().proposals(),
                context.delivered(),
                settings.primaryOf(views.installed().view()));
        context.requests().putBack();
    }

    void onRestored(CheckpointId checkpoint) {
        executedView = checkpoint.view();
        trim();
    }

    void trim() {
        slots.headMap(floor(), true).clear();
        // A backup that fetches its batches asks for a checkpoint's last ones just as that becomes stable.
        batches.trim(floor() - settings.pipeline());
        missing.trim(floor());
    }

    void advance() {
        boolean voting = !views.isChanging() && log.mark().view() <= views.current();
        boolean primary = settings.primaryOf(views.current()) == context.self();
        if (voting && !primary) {
            commit();
        }
        execute();
        if (voting && primary && log.leads(views.current())) {
            prepare();
        }
    }

    /** A new view proposes at once, if need be an empty batch, since its start runs only with that. */
    private void prepare() {
        long view = views.current();
        while (true) {
            long position = nextVote();
            boolean opensView = view > 0 && position == views.start().end() + 1;
            if (!opensView
                    && !(context.requests().anyToTake()
                            && position <= horizon()
                            && pipeline.admits(position - 1 - context.delivered()))) {
                return;
            }
            Batch batch = context.requests().take(settings.maxBatchBytes());
            batches.store(position, batch);
            context.broadcast(new Prepare(log.append(ui -> new Proposal(view, position, batch.digest(), ui)), batch));
            pipeline.onProposed(position);
        }
    }

    private void commit() {
        while (true) {
            Slot slot = slots.get(nextVote());
            Proposal proposal = slot == null ? null : slot.proposal;
            if (proposal == null || !batches.has(proposal)) {
                return;
            }
            log.broadcast(ui -> new Commit(proposal, ui));
        }
    }

    private void execute() {
        // After a snapshot from a later view, this view's votes belong to a history that was given up.
        while (executedView <= views.installed().view()) {
            Proposal proposal = decided(context.delivered() + 1);
            Batch batch = proposal == null ? null : batches.find(proposal);
            if (proposal == null || batch == null) {
                return;
            }
            context.deliver(batch);
            executedView = Math.max(executedView, proposal.view());
            pipeline.onExecuted(proposal.position());
            checkpoints.onExecuted(proposal.position(), executedView);
        }
    }

    /**
     * The start is decided with the view's first proposal. Each of its voters can prove that the view was installed, so
     * every later view hears of this one and builds on it.
     */
    private @Nullable Proposal decided(long position) {
        Start start = views.start();
        if (position > start.end()) {
            Slot slot = slots.get(position);
            return slot != null
                            && slot.proposal != null
                            && slot.votes.count(slot.proposal)
                                    >= settings.quorums().majority()
                    ? slot.proposal
                    : null;
        }
        return position > start.checkpoint().position() && decided(start.end() + 1) != null ? start.at(position) : null;
    }

    /** Votes follow position order, and leave out only what is decided already. */
    private long nextVote() {
        Mark last = log.mark();
        long covered =
                Math.max(views.start().end(), Math.max(checkpoints.stable().position(), context.delivered()));
        return 1 + (last.view() == views.current() ? Math.max(last.position(), covered) : covered);
    }

    private void count(Slot slot, Proposal proposal, Certificate vote) {
        slot.votes.add(vote.replica(), proposal, vote);
        if (proposal.equals(slot.proposal) && !batches.has(proposal)) {
            missing.expect(proposal, slot.votes.ballots(proposal).stream().mapToInt(Certificate::replica));
        }
    }

    private boolean isOpen(Proposal proposal) {
        return proposal.view() == views.installed().view()
                && proposal.position() > Math.max(views.start().end(), Math.max(floor(), context.delivered()));
    }

    private Slot slotOf(Proposal proposal) {
        return slots.computeIfAbsent(proposal.position(), _ -> new Slot());
    }
}

package dev.faultline.algorithms.chain;

import dev.faultline.algorithms.chain.BlockTree.Branch;
import dev.faultline.algorithms.chain.Message.CatchUp;
import dev.faultline.algorithms.chain.Message.FetchBlock;
import dev.faultline.algorithms.chain.Message.FetchSync;
import dev.faultline.algorithms.chain.Message.FetchedBlock;
import dev.faultline.algorithms.chain.Message.Missed;
import dev.faultline.algorithms.chain.Message.Proposal;
import dev.faultline.algorithms.chain.Message.Status;
import dev.faultline.algorithms.chain.Message.Sync;
import dev.faultline.algorithms.chain.Message.Timeout;
import dev.faultline.algorithms.chain.Message.Vote;
import dev.faultline.algorithms.common.QuorumCertificate;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Timer;
import java.util.Optional;

/** Proposes, votes and commits by the given {@link Rules}. */
final class ChainedReplica implements AtomicBroadcast<Message> {
    private final BroadcastContext<Message> context;
    private final Rules rules;
    private final Settings settings;
    private final Rotation rotation;
    private final Certificates certificates;
    private final Chain chain;
    private final Pacemaker pacemaker;
    private final Votes votes;
    private final Mempool mempool;
    private final Timer heartbeat;

    /** Per peer, the last round whose proposal or vote it was asked to repeat, and when. */
    private final long[] missedRounds;

    private final long[] missedAt;

    private Optional<Proposal> ownProposal = Optional.empty();

    /** The round of the highest certificate when requests were last executed. */
    private long executedWith = -1;

    ChainedReplica(BroadcastContext<Message> context, Rules rules) {
        this.context = context;
        this.rules = rules;
        settings = Settings.of(context);
        rotation = new Rotation(context.replicas(), context.parameters().get(Rotation.ROUNDS_PER_LEADER));
        certificates = new Certificates(context, settings.quorums().byzantine());
        chain = new Chain(context, settings);
        pacemaker = new Pacemaker(context, settings, rotation, certificates, chain.peers());
        votes = new Votes(certificates);
        mempool = new Mempool(context.requests(), rotation, settings.maxBatchBytes());
        heartbeat = context.timer("heartbeat", this::sendStatus);
        missedRounds = new long[context.replicas()];
        missedAt = new long[context.replicas()];
    }

    @Override
    public void onStart() {
        chain.start();
        pacemaker.start();
        learn(pacemaker.highQc());
        sendStatus();
        proceed();
    }

    @Override
    public void onRequests() {
        proceed();
    }

    @Override
    public void onMessage(int from, Message message) {
        chain.peers().onHeard(from);
        switch (message) {
            case Proposal proposal -> onProposal(from, proposal);
            case Vote vote -> onVote(from, vote);
            case Timeout timeout -> {
                onSync(timeout.sync());
                timeout.vote().ifPresent(vote -> onVote(from, vote));
                pacemaker.onTimeout(from, timeout);
            }
            case Status status -> onStatus(from, status);
            case Missed missed -> sendAgain(from, missed.round());
            case FetchSync _ -> context.send(from, pacemaker.sync());
            case Sync sync -> onSync(sync);
            case FetchBlock fetch -> chain.serve(from, fetch.id());
            case FetchedBlock fetched -> chain.onFetched(from, fetched.block());
            case CatchUp catchUp -> chain.onLedgerMessage(from, catchUp.body());
        }
        proceed();
    }

    /** Does whatever the last event has made possible. */
    private void proceed() {
        if (chain.execute()) {
            executedWith = pacemaker.certifiedRound();
        }
        Branch branch = chain.follow(pacemaker.highQc().statement().block());
        pacemaker.watch(context.requests().anyWaiting() || branch.holdsRequests());
        if (rotation.leaderOf(pacemaker.round()) == context.self()
                && pacemaker.mayVote()
                && branch.missing().isEmpty()) {
            propose(branch);
        }
    }

    /** When requests run out, empty blocks follow until one has shown everybody the certificate that commits the last. */
    private void propose(Branch branch) {
        long round = pacemaker.round();
        if (!chain.hasRoomFor(round)) {
            return;
        }
        Batch batch = mempool.take(round, branch);
        if (!batch.isEmpty() || branch.holdsRequests() || executedWith == pacemaker.certifiedRound()) {
            Sync sync = pacemaker.sync();
            var proposal = new Proposal(round, batch, sync.qc(), sync.tc());
            ownProposal = Optional.of(proposal);
            context.broadcast(proposal);
            onProposal(context.self(), proposal);
        }
    }

    private void onProposal(int from, Proposal proposal) {
        Block block = proposal.block();
        if (from != rotation.leaderOf(block.round())
                || block.round() <= block.parent().round()
                || !block.batch().fits(settings.maxBatchBytes())
                || !certificates.isValid(proposal.qc())
                || !proposal.tc().stream().allMatch(certificates::isValid)) {
            return;
        }
        learn(proposal.qc());
        proposal.tc().ifPresent(pacemaker::onTc);
        if (block.round() > pacemaker.round()
                || !chain.hasRoomFor(block.round())
                || (block.round() < pacemaker.round() && chain.isBacklogged())) {
            return;
        }
        // Also a block that gets no vote here may be certified, or have been already.
        BlockId id = chain.add(block);
        if (block.round() == pacemaker.round() && pacemaker.mayVote() && rules.mayVoteFor(proposal)) {
            Vote vote = certificates.signVote(proposal.qc().statement().extend(id));
            pacemaker.onVoted(vote);
            send(vote);
        }
        // Links keep order, so an earlier block of this leader is not merely late.
        if (from == rotation.leaderOf(block.parent().round())) {
            chain.fetch(from, block.parent());
        }
    }

    /** Votes that only a dead leader gets would cost a timeout of their own, before the one for its view. */
    private void send(Vote vote) {
        int nextLeader = rotation.leaderOf(vote.lineage().round() + 1);
        if (pacemaker.isBypassed(nextLeader)) {
            context.broadcast(vote);
            context.send(context.self(), vote);
        } else {
            context.send(nextLeader, vote);
        }
    }

    private void onVote(int from, Vote vote) {
        if (vote.lineage().round() > pacemaker.certifiedRound()) {
            votes.add(from, vote).ifPresent(this::learn);
        }
    }

    private void onSync(Sync sync) {
        if (sync.qc().statement().round() > pacemaker.certifiedRound() && certificates.isValid(sync.qc())) {
            learn(sync.qc());
        }
        sync.tc().ifPresent(pacemaker::onTc);
    }

    private void learn(QuorumCertificate<Lineage> qc) {
        rules.onCertified(qc.statement());
        pacemaker.onQc(qc);
        if (rules.committedBy(qc.statement()).map(chain::commit).orElse(false)) {
            pacemaker.onCommit();
        }
    }

    private void sendStatus() {
        context.broadcast(new Status(pacemaker.round(), pacemaker.certifiedRound(), pacemaker.votedRound()));
        heartbeat.start(settings.tick());
    }

    private void onStatus(int from, Status status) {
        long round = pacemaker.round();
        if (status.round() > round || status.certifiedRound() > pacemaker.certifiedRound()) {
            context.send(from, new FetchSync());
        }
        boolean lacksProposal = from == rotation.leaderOf(round)
                && chain.hasRoomFor(round)
                && (missedRounds[from] < round || pacemaker.mayVote());
        boolean lacksVote = context.self() == rotation.leaderOf(round + 1) && !votes.hasVoted(from, round);
        // The answer may be lost too, and after many failed views the next one is far off.
        boolean mayAsk = missedRounds[from] < round
                || context.nanoTime() - missedAt[from]
                        > settings.leaderTimeout().toNanos();
        if (status.votedRound() == round && mayAsk && (lacksProposal || lacksVote)) {
            missedRounds[from] = round;
            missedAt[from] = context.nanoTime();
            context.send(from, new Missed(round));
        }
    }

    private void sendAgain(int peer, long round) {
        ownProposal.filter(proposal -> proposal.round() == round).ifPresent(proposal -> context.send(peer, proposal));
        if (round == pacemaker.round() && peer == rotation.leaderOf(round + 1)) {
            pacemaker.vote().ifPresent(vote -> context.send(peer, vote));
        }
    }
}

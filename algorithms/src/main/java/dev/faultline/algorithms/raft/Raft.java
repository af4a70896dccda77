package dev.faultline.algorithms.raft;

import dev.faultline.algorithms.common.Pipeline;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.raft.Message.Accepted;
import dev.faultline.algorithms.raft.Message.AppendEntries;
import dev.faultline.algorithms.raft.Message.Entry;
import dev.faultline.algorithms.raft.Message.EntryId;
import dev.faultline.algorithms.raft.Message.FetchSnapshot;
import dev.faultline.algorithms.raft.Message.InstallSnapshot;
import dev.faultline.algorithms.raft.Message.Outdated;
import dev.faultline.algorithms.raft.Message.PreVote;
import dev.faultline.algorithms.raft.Message.PreVoteReply;
import dev.faultline.algorithms.raft.Message.Rejected;
import dev.faultline.algorithms.raft.Message.RequestVote;
import dev.faultline.algorithms.raft.Message.SnapshotPart;
import dev.faultline.algorithms.raft.Message.VoteReply;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Cell;
import dev.faultline.api.Metric;
import dev.faultline.api.Timer;
import java.util.BitSet;

/**
 * One replica of Raft. Section numbers are the paper's. An entry is executed as soon as it is known to be committed, so
 * {@code context.delivered()} is both commitIndex and lastApplied.
 */
final class Raft implements AtomicBroadcast<Message> {
    private sealed interface Role {}

    private record Follower() implements Role {}

    private record PreCandidate(BitSet votes) implements Role {}

    private record Candidate(BitSet votes) implements Role {}

    private record Leader(Followers followers) implements Role {}

    private final BroadcastContext<Message> context;
    private final Settings settings;
    private final Cell term;

    /** The vote is {@link #votedFor} if this is the current term, and otherwise still free. */
    private final Cell votedInTerm;

    private final Cell votedFor;
    private final Log log;
    private final Compaction compaction;
    private final ElectionTimeout timeout;
    private final Timer election;
    private final Timer tick;
    private final Pipeline pipeline;
    private final Metric elections;
    private final Metric keptEntries;
    private Role role = new Follower();

    /** Until then a leader has been heard too lately for this replica to help in replacing it. */
    private long loyalUntil;

    Raft(BroadcastContext<Message> context) {
        this.context = context;
        settings = Settings.of(context);
        term = context.cell("term");
        votedInTerm = context.cell("votedInTerm");
        votedFor = context.cell("votedFor");
        log = new Log(context);
        compaction = new Compaction(context, settings, log, term);
        timeout = new ElectionTimeout(settings.leaderTimeout(), context.random());
        election = context.timer("election", this::onElectionTimeout);
        tick = context.timer("tick", this::onTick);
        pipeline = new Pipeline(context, settings.pipeline(), this::onRequests);
        elections = context.metric("elections");
        keptEntries = context.metric("keptBatches");
        loyalUntil = context.nanoTime();
    }

    @Override
    public void onStart() {
        // A new cluster starts with replica 0 as its leader and without a pause, as with the other algorithms.
        if (term.get() == 0 && context.self() == 0) {
            onElectionTimeout();
        } else {
            election.start(timeout.draw());
        }
    }

    @Override
    public void onMessage(int from, Message message) {
        // Pre-votes carry the sender's real term, never the one that it hopes for, so §5.1 holds for them too.
        if (message.term() < term.get()) {
            context.send(from, new Outdated(term.get()));
            return;
        }
        if (message.term() > term.get()) {
            enterTerm(message.term());
            stepDown();
        }
        switch (message) {
            case PreVote request -> onPreVote(from, request);
            case PreVoteReply reply -> onPreVoteReply(from, reply);
            case RequestVote request -> onRequestVote(from, request);
            case VoteReply reply -> onVoteReply(from, reply);
            case AppendEntries append -> onAppendEntries(from, append);
            case Accepted reply -> onAccepted(from, reply);
            case Rejected reply -> onRejected(from, reply);
            case InstallSnapshot install -> onInstallSnapshot(from, install);
            case FetchSnapshot fetch -> compaction.serve(from, fetch);
            case SnapshotPart snapshot -> compaction.receive(from, snapshot.part());
            case Outdated _ -> {}
        }
    }

    private void enterTerm(long next) {
        term.set(next);
        timeout.onNewTerm();
    }

    /** Leaves a running election timer alone, or a candidate that cannot win would hold back those that can. */
    private void stepDown() {
        role = new Follower();
        if (!election.isRunning()) {
            election.start(timeout.draw());
        }
    }

    // Leader election (§5.2), with the election restriction (§5.4.1).

    private void onElectionTimeout() {
        if (context.parameters().get(RaftProvider.PRE_VOTE)) {
            campaign(new PreCandidate(new BitSet()));
            onPreVoteReply(context.self(), new PreVoteReply(term.get(), true));
        } else {
            standForElection();
        }
    }

    /** Granting changes nothing here. */
    private void onPreVote(int from, PreVote request) {
        boolean hasLeader = role instanceof Leader || context.nanoTime() - loyalUntil < 0;
        boolean granted = !hasLeader && request.last().isAtLeastAsCurrentAs(log.lastId());
        context.send(from, new PreVoteReply(term.get(), granted));
    }

    private void onPreVoteReply(int from, PreVoteReply reply) {
        if (reply.granted() && role instanceof PreCandidate(BitSet votes) && winsWith(votes, from)) {
            standForElection();
        }
    }

    private void standForElection() {
        enterTerm(term.get() + 1);
        voteFor(context.self());
        elections.add(1);
        campaign(new Candidate(new BitSet()));
        onVoteReply(context.self(), new VoteReply(term.get(), true));
    }

    private void onRequestVote(int from, RequestVote request) {
        boolean free = votedInTerm.get() < term.get();
        boolean granted = (free || votedFor.get() == from) && request.last().isAtLeastAsCurrentAs(log.lastId());
        if (granted && free) {
            voteFor(from);
            stepDown();
            election.start(timeout.draw());
        }
        context.send(from, new VoteReply(term.get(), granted));
    }

    private void onVoteReply(int from, VoteReply reply) {
        if (reply.granted() && role instanceof Candidate(BitSet votes) && winsWith(votes, from)) {
            lead();
        }
    }

    private void campaign(Role as) {
        role = as;
        election.start(timeout.draw());
        onTick();
    }

    private boolean winsWith(BitSet votes, int voter) {
        votes.set(voter);
        return votes.cardinality() >= settings.quorums().majority();
    }

    private void voteFor(int candidate) {
        votedInTerm.set(term.get());
        votedFor.set(candidate);
    }

    /** Repeats what may have been lost. */
    private void onTick() {
        tick.start(settings.tick());
        switch (role) {
            case PreCandidate(BitSet votes) -> askOthers(votes, new PreVote(term.get(), log.lastId()));
            case Candidate(BitSet votes) -> askOthers(votes, new RequestVote(term.get(), log.lastId()));
            case Leader(Followers followers) -> {
                if (context.parameters().get(RaftProvider.CHECK_QUORUM)
                        && !followers.majorityHeardWithin(timeout.shortestNanos())) {
                    stepDown();
                } else {
                    followers.sendHeartbeats();
                }
            }
            case Follower _ -> tick.stop();
        }
    }

    private void askOthers(BitSet votes, Message request) {
        for (int peer = 0; peer < context.replicas(); peer++) {
            if (peer != context.self() && !votes.get(peer)) {
                context.send(peer, request);
            }
        }
    }

    // Log replication (§5.3): the leader.

    private void lead() {
        var followers = new Followers(context, settings, log, term.get());
        role = new Leader(followers);
        election.stop();
        pipeline.reset();
        context.reportView(term.get(), context.self());
        // Entries of earlier terms commit only behind one of this term.
        log.append(new Entry(term.get(), Batch.EMPTY));
        context.requests().putBack();
        advance(followers);
    }

    @Override
    public void onRequests() {
        if (role instanceof Leader(Followers followers)) {
            advance(followers);
        }
    }

    private void onAccepted(int from, Accepted reply) {
        compaction.onPeerReached(from, reply.matchIndex());
        if (role instanceof Leader(Followers followers)) {
            followers.onAccepted(from, reply);
            advance(followers);
            followers.replicateTo(from);
        }
    }

    private void onRejected(int from, Rejected reply) {
        if (role instanceof Leader(Followers followers)) {
            followers.onRejected(from, reply);
            followers.replicateTo(from);
        }
    }

    private void advance(Followers followers) {
        commitWhatIsStored(followers);
        while (context.requests().anyToTake() && pipeline.admits(log.lastIndex() - context.delivered())) {
            log.append(new Entry(term.get(), context.requests().take(settings.maxBatchBytes())));
            pipeline.onProposed(log.lastIndex());
            // A single replica is its own majority.
            commitWhatIsStored(followers);
        }
        followers.replicate();
    }

    /** Counting replicas commits only an entry of the current term (§5.4.2). */
    private void commitWhatIsStored(Followers followers) {
        long stored = followers.storedByMajority();
        if (stored > context.delivered() && log.get(stored).term() == term.get()) {
            commit(stored);
            pipeline.onExecuted(stored);
        }
    }

    // Log replication: a follower.

    private void follow(int leader) {
        stepDown();
        election.start(timeout.draw());
        loyalUntil = context.nanoTime() + settings.leaderTimeout().toNanos();
        context.reportView(term.get(), leader);
    }

    private void onAppendEntries(int leader, AppendEntries append) {
        follow(leader);
        EntryId previous = append.previous();
        if (log.contains(previous)) {
            log.merge(previous.index(), append.entries());
            long covered = previous.index() + append.entries().size();
            // Entries beyond this message may be left from another leader.
            commit(Math.min(append.leaderCommit(), covered));
            accept(leader, covered);
        } else {
            context.send(
                    leader,
                    new Rejected(term.get(), append.attempt(), log.retryIndex(previous.index(), context.delivered())));
        }
    }

    private void onInstallSnapshot(int leader, InstallSnapshot install) {
        follow(leader);
        if (log.contains(install.base())) {
            accept(leader, install.base().index());
        } else {
            compaction.fetchFrom(leader);
            context.send(leader, new Accepted(term.get(), context.delivered()));
        }
    }

    /** What is committed here is in the log of this term's leader too, so it need not send that again. */
    private void accept(int leader, long index) {
        compaction.stopFetching();
        context.send(leader, new Accepted(term.get(), Math.max(index, context.delivered())));
    }

    private void commit(long index) {
        while (context.delivered() < index) {
            Entry entry = log.get(context.delivered() + 1);
            context.deliver(entry.batch());
            if (entry.term() == term.get()) {
                timeout.onCommitInCurrentTerm();
            }
            if (compaction.isDue()) {
                compaction.compact(
                        role instanceof Leader(Followers followers)
                                ? followers.lowestNeeded(timeout.shortestNanos())
                                : Long.MAX_VALUE);
            }
        }
        keptEntries.set(log.lastIndex() - log.baseIndex());
    }
}

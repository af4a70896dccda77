package dev.faultline.algorithms.common;

import dev.faultline.algorithms.common.LedgerMessage.Digests;
import dev.faultline.algorithms.common.LedgerMessage.Entry;
import dev.faultline.algorithms.common.LedgerMessage.FetchEntries;
import dev.faultline.algorithms.common.LedgerMessage.FetchSnapshot;
import dev.faultline.algorithms.common.LedgerMessage.Landmark;
import dev.faultline.algorithms.common.LedgerMessage.SnapshotPart;
import dev.faultline.algorithms.common.LedgerMessage.Stable;
import dev.faultline.algorithms.common.LedgerMessage.Status;
import dev.faultline.algorithms.common.LedgerMessage.Vote;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Metric;
import dev.faultline.api.Timer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.LongStream;

/**
 * What a protocol has decided. The ledger stores and delivers it, takes checkpoints, trims, replays after a restart, and
 * brings a replica that is stuck up to its peers. All correct replicas must append the same entries in the same order.
 *
 * @param <C> the cursor: what the protocol needs to go on after an entry, in a record without type parameters
 */
public final class Ledger<C extends Record> {
    /** Large batches end a checkpoint period early. */
    private static final long PERIOD_BYTES = 64 << 20;

    /** While a peer lags, stable entries stay until the ledger is this large, so that they can follow its snapshot. */
    private static final long MOST_BYTES = 2 * PERIOD_BYTES;

    private static final int MOST_PERIODS = 32;

    private final BroadcastContext<?> context;
    private final Settings settings;
    private final ObjIntConsumer<LedgerMessage<C>> send;
    private final Consumer<LedgerMessage<C>> broadcast;
    private final Entries<C> entries;
    private final Checkpoints checkpoints;
    private final Peers<Status<C>> peers;
    private final EntryDownload<C> entryDownload;
    private final SnapshotDownload snapshotDownload;
    private final SnapshotSource<Landmark<C>> snapshotSource;
    private final Timer heartbeat;
    private final Metric stateTransfers;
    private final Metric fetchedEntries;
    private long bytesSinceCheckpoint;
    private boolean appendedSinceTick;
    private long dueAtNextTick;
    private long checkpointAtLastTick;

    /**
     * @param quorum the protocol's, at least f+1; so many signatures make a checkpoint stable
     * @param wrap puts a message of the ledger into one of the protocol
     */
    public <M> Ledger(
            BroadcastContext<M> context, Settings settings, int quorum, C genesis, Function<LedgerMessage<C>, M> wrap) {
        this.context = context;
        this.settings = settings;
        send = (message, peer) -> context.send(peer, wrap.apply(message));
        broadcast = message -> context.broadcast(wrap.apply(message));
        entries = new Entries<>(context, genesis);
        checkpoints = new Checkpoints(context, quorum);
        peers = new Peers<>(context, settings, quorum, new Status<>(0, 0, 0, true));
        entryDownload = new EntryDownload<>(context, settings, entries, peers, send);
        snapshotDownload = new SnapshotDownload(
                context, settings, (request, peer) -> send.accept(new FetchSnapshot<>(request), peer));
        snapshotSource = new SnapshotSource<>(() -> checkpoints
                .stableSnapshot()
                .map(snapshot -> new SnapshotSource.Offer<>(new Landmark<>(stable(), stableCursor()), snapshot)));
        heartbeat = context.timer("ledger", this::onTick);
        stateTransfers = context.metric("stateTransfers");
        fetchedEntries = context.metric("fetchedEntries");
    }

    /** Returns to the state in storage. Call it first in {@code onStart}. */
    public void start() {
        checkpoints.restoreNewest();
        for (long height = checkpoints.newest().height() + 1; height <= height(); height++) {
            deliver(entries.batchesAt(height));
        }
        onTick();
    }

    /** Adds the next entry, and delivers those of its batches that are not empty. */
    public void append(C cursor, List<Batch> batches) {
        appendedSinceTick = true;
        add(cursor, batches.stream().filter(batch -> !batch.isEmpty()).toList());
    }

    /** The number of entries so far. */
    public long height() {
        return entries.height();
    }

    public C cursor() {
        return entries.cursorAt(height());
    }

    /**
     * A single peer can bring a replica this far. Later entries need the word of f+1, so the protocol keeps what its peers
     * need to decide those for themselves.
     */
    public C stableCursor() {
        return entries.cursorAt(checkpoints.ownUpTo(stableHeight()).height());
    }

    /** The highest checkpoint that is known to be stable. It may be above {@link #height()}. */
    public QuorumCertificate<Checkpoint> stable() {
        return checkpoints.stable();
    }

    public long stableHeight() {
        return checkpoints.stableHeight();
    }

    /** Takes the proof of a stable checkpoint from a message of the protocol, and returns whether it is genuine. */
    public boolean learn(QuorumCertificate<Checkpoint> proof) {
        return checkpoints.learn(proof);
    }

    public Peers<?> peers() {
        return peers;
    }

    /** Returns whether the ledger has grown by itself, so that the protocol must go on from the new {@link #cursor()}. */
    public boolean onMessage(int from, LedgerMessage<C> message) {
        peers.onHeard(from);
        long before = height();
        switch (message) {
            case Status<C> status -> onStatus(from, status);
            case Vote<C> vote -> checkpoints.count(vote.checkpoint(), vote.signature(), height());
            case Stable<C> stable -> {
                if (stable.proof().statement().height() > stableHeight()) {
                    checkpoints.learn(stable.proof());
                }
            }
            case FetchEntries<C> fetch -> serve(from, fetch);
            case LedgerMessage.Entries<C> answer -> {
                entryDownload.onEntries(from, answer.first(), answer.entries());
                addFetched();
            }
            case Digests<C> answer -> {
                entryDownload.onDigests(from, answer.first(), answer.digests());
                addFetched();
            }
            case FetchSnapshot<C> fetch ->
                snapshotSource
                        .serve(from, fetch.request())
                        .ifPresent(part -> send.accept(new SnapshotPart<>(part), from));
            case SnapshotPart<C> answer -> onPart(from, answer.part());
        }
        boolean jumped = height() > before;
        if (jumped && height() < dueAtNextTick) {
            entryDownload.pursue();
        }
        return jumped;
    }

    private void add(C cursor, List<Batch> batches) {
        entries.add(cursor, batches);
        deliver(batches);
        if (height() - checkpoints.newest().height() >= settings.checkpointPeriod()
                || bytesSinceCheckpoint >= PERIOD_BYTES) {
            bytesSinceCheckpoint = 0;
            checkpoints.take(height(), cursor, context.delivered());
            checkpoints.<C>vote().ifPresent(broadcast);
            trim();
        }
    }

    private void deliver(List<Batch> batches) {
        batches.forEach(context::deliver);
        bytesSinceCheckpoint += Entries.bytesOf(batches);
    }

    private void trim() {
        long stable = checkpoints.ownUpTo(stableHeight()).height();
        long slowest = LongStream.of(peers.sorted(Status::height)).min().orElse(stable);
        long tooOld = stable - (long) MOST_PERIODS * settings.checkpointPeriod();
        entries.trimWhile(
                height -> height <= stable && (height <= Math.max(slowest, tooOld) || entries.bytes() > MOST_BYTES));
    }

    private void onTick() {
        heartbeat.start(settings.tick());
        trim();
        broadcast.accept(new Status<>(entries.trimmed(), height(), stableHeight(), peers.hearsQuorum()));
        if (checkpoints.newest().height() == checkpointAtLastTick) {
            checkpoints.<C>vote().ifPresent(broadcast);
        }
        checkpointAtLastTick = checkpoints.newest().height();
        catchUp();
    }

    /** A replica that still decides, or that its peers have only just passed, has what it needs under way. */
    private void catchUp() {
        if (height() >= stableHeight()) {
            snapshotDownload.cancel();
        }
        if (appendedSinceTick || height() >= dueAtNextTick) {
            entryDownload.cancel();
        } else if (!entryDownload.pursue() && height() < stableHeight()) {
            snapshotDownload.pursue(
                    () -> peers.heard(status -> status.stable() > height() && status.height() >= status.stable()));
        }
        appendedSinceTick = false;
        long[] heights = peers.sorted(Status::height);
        int lowestVouched = heights.length - settings.quorums().oneCorrect();
        dueAtNextTick = Math.max(stableHeight(), lowestVouched < 0 ? 0 : heights[lowestVouched]);
    }

    private void onStatus(int from, Status<C> status) {
        peers.onStatus(from, status);
        if (status.stable() < stableHeight()) {
            send.accept(new Stable<>(stable()), from);
        }
        if (status.height() >= status.stable()) {
            snapshotSource.onPeerReached(from, Long.MAX_VALUE);
        }
    }

    private void serve(int peer, FetchEntries<C> fetch) {
        List<Entry<C>> found = entries.from(fetch.first());
        send.accept(
                fetch.digestsOnly()
                        ? new Digests<>(
                                fetch.first(),
                                found.stream().map(entries::digestOf).toList())
                        : new LedgerMessage.Entries<>(fetch.first(), found),
                peer);
    }

    private void addFetched() {
        for (var next = entryDownload.next(); next.isPresent(); next = entryDownload.next()) {
            add(next.get().cursor(), next.get().batches());
            fetchedEntries.add(1);
        }
    }

    private void onPart(int from, SnapshotSource.Part<Landmark<C>> part) {
        Landmark<C> landmark = part.proof();
        Checkpoint checkpoint = landmark.proof().statement();
        if (checkpoint.height() <= height()
                || !context.digest(landmark.cursor()).equals(checkpoint.cursor())
                || !checkpoints.learn(landmark.proof())) {
            return;
        }
        snapshotDownload
                .accept(from, checkpoint.state(), part.offset(), part.bytes())
                .ifPresent(snapshot -> {
                    entries.skipTo(checkpoint.height(), landmark.cursor());
                    checkpoints.install(checkpoint, snapshot);
                    bytesSinceCheckpoint = 0;
                    stateTransfers.add(1);
                });
    }
}

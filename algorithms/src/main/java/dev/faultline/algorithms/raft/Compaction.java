package dev.faultline.algorithms.raft;

import dev.faultline.algorithms.common.CheckpointId;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.common.SnapshotDownload;
import dev.faultline.algorithms.common.SnapshotSource;
import dev.faultline.algorithms.common.Snapshots;
import dev.faultline.algorithms.raft.Message.EntryId;
import dev.faultline.algorithms.raft.Message.FetchSnapshot;
import dev.faultline.algorithms.raft.Message.SnapshotPart;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Cell;
import dev.faultline.api.Metric;
import dev.faultline.api.Snapshot;

/** Snapshots (§7): each replica takes its own and cuts its log, and a follower that is too far behind fetches one. */
final class Compaction {
    /** Beyond this, entries that a snapshot covers go, even if a follower still needs them. */
    private static final long MAX_LOG_BYTES = 64 << 20;

    private final BroadcastContext<Message> context;
    private final Settings settings;
    private final Log log;
    private final Cell term;
    private final Snapshots snapshots;
    private final SnapshotSource<CheckpointId> source;
    private final SnapshotDownload download;
    private final Metric transfers;
    private CheckpointId newest;

    /** Returns to the newest stored snapshot. */
    Compaction(BroadcastContext<Message> context, Settings settings, Log log, Cell term) {
        this.context = context;
        this.settings = settings;
        this.log = log;
        this.term = term;
        snapshots = new Snapshots(context);
        newest = snapshots.restoreNewest();
        source = new SnapshotSource<>(
                () -> snapshots.find(newest).map(state -> new SnapshotSource.Offer<>(newest, state)));
        download = new SnapshotDownload(
                context, settings, (request, peer) -> context.send(peer, new FetchSnapshot(term.get(), request)));
        transfers = context.metric("stateTransfers");
    }

    boolean isDue() {
        return context.delivered() % settings.checkpointPeriod() == 0;
    }

    /**
     * Takes a snapshot. The log keeps the last period, for followers that are only a little behind, and what follows
     * {@code needed}: else a follower could fetch one snapshot after another and never reach the log.
     */
    void compact(long needed) {
        long previous = newest.position();
        newest = snapshots.take(log.get(context.delivered()).term());
        snapshots.trim(newest.position());
        log.discardBefore(Math.min(previous, needed));
        log.shrinkTo(MAX_LOG_BYTES, newest.position());
    }

    void serve(int peer, FetchSnapshot fetch) {
        source.serve(peer, fetch.request()).ifPresent(part -> context.send(peer, new SnapshotPart(term.get(), part)));
    }

    void onPeerReached(int peer, long index) {
        source.onPeerReached(peer, index);
    }

    /** Starts or keeps up the download. */
    void fetchFrom(int leader) {
        download.pursue(() -> new int[] {leader});
    }

    void stopFetching() {
        download.cancel();
    }

    void receive(int from, SnapshotSource.Part<CheckpointId> part) {
        download.accept(from, part.proof(), part.offset(), part.bytes())
                .filter(snapshot -> snapshot.position() > context.delivered())
                .ifPresent(snapshot -> install(part.proof(), snapshot));
    }

    private void install(CheckpointId id, Snapshot snapshot) {
        newest = id;
        snapshots.adopt(id, snapshot);
        snapshots.trim(id.position());
        var last = new EntryId(id.view(), id.position());
        if (log.contains(last)) {
            // Later entries may have been acknowledged, so they stay.
            log.discardBefore(last.index());
        } else {
            log.restartAt(last);
        }
        transfers.add(1);
    }
}

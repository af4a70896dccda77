package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.common.CheckpointId;
import dev.faultline.algorithms.common.Peers;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.common.SnapshotDownload;
import dev.faultline.algorithms.common.SnapshotSource;
import dev.faultline.algorithms.common.SnapshotSource.Offer;
import dev.faultline.algorithms.common.SnapshotSource.Part;
import dev.faultline.algorithms.common.Snapshots;
import dev.faultline.algorithms.minbft.Message.FetchSnapshot;
import dev.faultline.algorithms.minbft.Message.SnapshotPart;
import dev.faultline.algorithms.minbft.Message.Status;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Metric;
import dev.faultline.api.Snapshot;
import java.util.Optional;

/** Brings a snapshot to a replica that is stuck below the stable checkpoint, where its peers have dropped their logs. */
final class StateTransfer {
    private final BroadcastContext<Message> context;
    private final Peers<Status> peers;
    private final Checkpoints checkpoints;
    private final Snapshots snapshots;
    private final SnapshotSource<StableCheckpoint> source;
    private final SnapshotDownload download;
    private final Metric transfers;
    private long deliveredAtLastTick;

    StateTransfer(
            BroadcastContext<Message> context,
            Settings settings,
            Peers<Status> peers,
            Checkpoints checkpoints,
            Snapshots snapshots) {
        this.context = context;
        this.peers = peers;
        this.checkpoints = checkpoints;
        this.snapshots = snapshots;
        source = new SnapshotSource<>(() ->
                snapshots.find(checkpoints.stable().id()).map(snapshot -> new Offer<>(checkpoints.stable(), snapshot)));
        download = new SnapshotDownload(
                context, settings, (request, peer) -> context.send(peer, new FetchSnapshot(request)));
        transfers = context.metric("stateTransfers");
    }

    /** A replica that is behind and still executing has its batches under way, and needs no snapshot. */
    void onTick() {
        long stable = checkpoints.stable().position();
        if (context.delivered() >= stable) {
            download.cancel();
        } else if (context.delivered() == deliveredAtLastTick) {
            download.pursue(() -> peers.heard(status -> status.delivered() >= Math.max(stable, status.stable())));
        }
        deliveredAtLastTick = context.delivered();
    }

    void onStatus(int from, Status status) {
        source.onPeerReached(from, status.delivered());
    }

    void onFetch(int from, FetchSnapshot fetch) {
        source.serve(from, fetch.request()).ifPresent(part -> context.send(from, new SnapshotPart(part)));
    }

    /** Takes a part whose proof is genuine, and returns whether it has replaced the state. */
    boolean onPart(int from, Part<StableCheckpoint> part) {
        CheckpointId id = part.proof().id();
        Optional<Snapshot> whole = download.accept(from, id, part.offset(), part.bytes())
                .filter(snapshot -> snapshot.position() > context.delivered());
        whole.ifPresent(snapshot -> {
            snapshots.adopt(id, snapshot);
            snapshots.trim(checkpoints.stable().position());
            transfers.add(1);
        });
        return whole.isPresent();
    }
}

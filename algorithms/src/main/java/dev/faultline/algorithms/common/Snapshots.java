package dev.faultline.algorithms.common;

import dev.faultline.api.BroadcastContext;
import dev.faultline.api.DurableMap;
import dev.faultline.api.Snapshot;
import java.util.Map;
import java.util.Optional;

/** A replica's snapshots, in storage before it vouches for them, so that a stable checkpoint can always be fetched. */
public final class Snapshots {
    record Stored(CheckpointId id, Snapshot snapshot) {}

    private final BroadcastContext<?> context;
    private final DurableMap<Stored> stored;

    public Snapshots(BroadcastContext<?> context) {
        this.context = context;
        stored = context.durableMap("snapshots", Stored.class);
    }

    /** Stores the present state. */
    public CheckpointId take(long view) {
        Snapshot snapshot = context.snapshot();
        var id = new CheckpointId(
                view,
                snapshot.position(),
                context.digest(snapshot),
                snapshot.state().length());
        stored.put(id.position(), new Stored(id, snapshot));
        return id;
    }

    /** Replaces the present state with one from a peer. */
    public void adopt(CheckpointId id, Snapshot snapshot) {
        stored.put(id.position(), new Stored(id, snapshot));
        context.restore(snapshot);
    }

    /** Returns to the newest stored state after a restart. */
    public CheckpointId restoreNewest() {
        Map.Entry<Long, Stored> newest = stored.entries().lastEntry();
        if (newest == null) {
            return CheckpointId.GENESIS;
        }
        context.restore(newest.getValue().snapshot());
        return newest.getValue().id();
    }

    public Optional<Snapshot> find(CheckpointId id) {
        return Optional.ofNullable(stored.get(id.position()))
                .filter(found -> found.id().equals(id))
                .map(Stored::snapshot);
    }

    /** Keeps the newest snapshot up to the stable position, and all later ones. */
    public void trim(long stablePosition) {
        Long kept = stored.entries().floorKey(stablePosition);
        if (kept != null) {
            stored.removeRange(0, kept);
        }
    }
}

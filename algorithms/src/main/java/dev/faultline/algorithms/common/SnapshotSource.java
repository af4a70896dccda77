package dev.faultline.algorithms.common;

import dev.faultline.api.Bytes;
import dev.faultline.api.Snapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Serves snapshots part by part. One that a peer has begun is kept for it, however many checkpoints pass meanwhile.
 *
 * @param <P> the proof that a snapshot is genuine
 */
public final class SnapshotSource<P> {
    static final int PART_BYTES = 1 << 20;

    public record Offer<P>(P proof, Snapshot snapshot) {}

    /** Offset zero asks for the start of the newest snapshot, whatever its position. */
    public record Request(long position, int offset) {}

    public record Part<P>(P proof, int offset, Bytes bytes) {}

    private final Supplier<Optional<Offer<P>>> newest;
    private final Map<Integer, Offer<P>> begun = new HashMap<>();

    public SnapshotSource(Supplier<Optional<Offer<P>>> newest) {
        this.newest = newest;
    }

    public Optional<Part<P>> serve(int peer, Request request) {
        int offset = request.offset();
        if (offset == 0) {
            newest.get().ifPresent(offer -> begun.put(peer, offer));
        }
        Offer<P> offer = begun.get(peer);
        if (offer == null || (offset != 0 && offer.snapshot().position() != request.position())) {
            return Optional.empty();
        }
        Bytes state = offer.snapshot().state();
        if (offset < 0 || offset > state.length()) {
            return Optional.empty();
        }
        Bytes part = Bytes.read(state.asBuffer().position(offset), Math.min(PART_BYTES, state.length() - offset));
        return Optional.of(new Part<>(offer.proof(), offset, part));
    }

    /** Lets go of a snapshot that the peer no longer needs. */
    public void onPeerReached(int peer, long position) {
        Offer<P> offer = begun.get(peer);
        if (offer != null && offer.snapshot().position() <= position) {
            begun.remove(peer);
        }
    }
}

package dev.faultline.algorithms.common;

import dev.faultline.algorithms.common.SnapshotSource.Request;
import dev.faultline.api.Bytes;
import dev.faultline.api.Context;
import dev.faultline.api.Snapshot;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fetches a snapshot from one peer, part by part, and turns to the next if that one falls silent or lies. */
public final class SnapshotDownload {
    private static final int NOBODY = -1;
    private static final int ATTEMPTS_PER_PART = 3;

    private final Context<?> context;
    private final BackOff patience;
    private final ObjIntConsumer<Request> send;
    private int source = NOBODY;
    private int lastSource;
    private int attempts;
    private long askedAt;
    private CheckpointId target = CheckpointId.GENESIS;
    private @Nullable ByteBuffer received;

    public SnapshotDownload(Context<?> context, Settings settings, ObjIntConsumer<Request> send) {
        this.context = context;
        patience = settings.newFetchTimeout(4);
        this.send = send;
        lastSource = context.self();
    }

    /**
     * Starts the download or keeps it going. Call it regularly while a snapshot is needed.
     *
     * @param holders the peers that claim to have it, in ascending order
     */
    public void pursue(Supplier<int[]> holders) {
        if (source != NOBODY) {
            if (context.nanoTime() - askedAt < patience.nanos()) {
                return;
            }
            patience.increase();
            if (attempts < ATTEMPTS_PER_PART) {
                ask();
                return;
            }
            dropSource();
        }
        // In turn, because giving up takes seconds, and a draw may hit the same silent peer many times.
        int[] peers = holders.get();
        if (peers.length > 0) {
            source = IntStream.of(peers)
                    .filter(peer -> peer > lastSource)
                    .findFirst()
                    .orElse(peers[0]);
            lastSource = source;
            ask();
        }
    }

    /**
     * Takes a part, and returns the snapshot once it is whole and has the right digest.
     *
     * @param id a checkpoint that the caller knows to be stable
     */
    public Optional<Snapshot> accept(int from, CheckpointId id, int offset, Bytes part) {
        if (from == source && received == null && offset == 0) {
            target = id;
            received = ByteBuffer.allocate(id.bytes());
        }
        ByteBuffer buffer = received;
        if (from != source
                || buffer == null
                || !id.equals(target)
                || offset != buffer.position()
                || part.length() != Math.min(SnapshotSource.PART_BYTES, buffer.remaining())) {
            return Optional.empty();
        }
        part.writeTo(buffer);
        if (buffer.hasRemaining()) {
            attempts = 0;
            ask();
            return Optional.empty();
        }
        cancel();
        var snapshot = new Snapshot(id.position(), Bytes.read(buffer.flip(), id.bytes()));
        return Optional.of(snapshot).filter(whole -> context.digest(whole).equals(id.state()));
    }

    public void cancel() {
        dropSource();
        patience.reset();
    }

    private void dropSource() {
        source = NOBODY;
        attempts = 0;
        received = null;
    }

    private void ask() {
        attempts++;
        askedAt = context.nanoTime();
        send.accept(new Request(target.position(), received == null ? 0 : received.position()), source);
    }
}

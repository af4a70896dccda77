package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.minbft.Certified.Proposal;
import dev.faultline.api.Batch;
import dev.faultline.api.Context;
import dev.faultline.api.DurableMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The batches behind proposals, in storage. Votes carry only a digest, so a batch crosses each link once. */
final class Batches {
    /** Views can differ on a position. */
    record AtPosition(List<Batch> batches) {}

    private final DurableMap<AtPosition> stored;

    Batches(Context<?> context) {
        stored = context.durableMap("batches", AtPosition.class);
    }

    @Nullable
    Batch find(Proposal proposal) {
        for (Batch batch : at(proposal.position())) {
            if (batch.digest().equals(proposal.batch())) {
                return batch;
            }
        }
        return null;
    }

    boolean has(Proposal proposal) {
        return find(proposal) != null;
    }

    int countAt(long position) {
        return at(position).size();
    }

    int size() {
        return stored.entries().size();
    }

    void store(long position, Batch batch) {
        var all = new ArrayList<>(at(position));
        if (!all.contains(batch)) {
            all.add(batch);
            stored.put(position, new AtPosition(all));
        }
    }

    void trim(long floor) {
        stored.removeRange(0, floor + 1);
    }

    private List<Batch> at(long position) {
        AtPosition found = stored.get(position);
        return found == null ? List.of() : found.batches();
    }
}

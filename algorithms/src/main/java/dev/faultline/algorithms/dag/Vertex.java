package dev.faultline.algorithms.dag;

import dev.faultline.api.Batch;
import dev.faultline.api.Bytes;
import java.util.BitSet;
import java.util.List;

/**
 * One replica's proposal for one round.
 *
 * @param strong the creators of its parents in the previous round, as a bit set
 * @param weak older vertices that nothing else pointed to
 */
record Vertex(Slot slot, Batch batch, Bytes strong, List<Slot> weak) {
    long round() {
        return slot.round();
    }

    BitSet parents() {
        return BitSet.valueOf(strong.asBuffer());
    }

    long weight() {
        return batch.weight();
    }
}

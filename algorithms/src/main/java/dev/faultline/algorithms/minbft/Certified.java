package dev.faultline.algorithms.minbft;

import dev.faultline.api.Digest;
import dev.faultline.api.TrustedCounter.Certificate;
import dev.faultline.api.TrustedCounter.Mark;

/**
 * A message to which its sender's trusted counter gave a value: an element of that sender's stream. All are small, since
 * batches and view-change logs stand in them as digests.
 */
public sealed interface Certified
        permits Certified.Proposal,
                Certified.Departure,
                Message.Commit,
                Message.Checkpoint,
                Message.NewView,
                Message.NewViewCommit,
                Message.Rejoin {
    /** The paper's unique identifier. */
    Certificate ui();

    /** The step of the protocol that this message takes: within a view, VIEW-CHANGE, NEW-VIEW and then each position. */
    Mark mark();

    /** What the certificate covers: this message with {@link Usig#BLANK} in its place. */
    Record blank();

    default int sender() {
        return ui().replica();
    }

    default long counter() {
        return ui().counter();
    }

    /** False if the sender had gone further before, as with a vote that follows its VIEW-CHANGE out of that view. */
    default boolean isInOrder() {
        return ui().mark().equals(mark());
    }

    /** Whether the sender had voted for nothing beyond the checkpoint, up to and including this message. */
    default boolean isCoveredBy(StableCheckpoint checkpoint) {
        return ui().mark().compareTo(checkpoint.mark()) <= 0;
    }

    /** The certified part of a PREPARE. It is also the primary's vote. */
    record Proposal(long view, long position, Digest batch, Certificate ui) implements Certified {
        @Override
        public Mark mark() {
            return new Mark(view, position);
        }

        @Override
        public Proposal blank() {
            return new Proposal(view, position, batch, Usig.BLANK);
        }
    }

    /** The certified part of a VIEW-CHANGE. */
    record Departure(long view, Digest evidence, Certificate ui) implements Certified {
        static Mark markOf(long view) {
            return new Mark(view, -1);
        }

        @Override
        public Mark mark() {
            return markOf(view);
        }

        @Override
        public Departure blank() {
            return new Departure(view, evidence, Usig.BLANK);
        }
    }
}

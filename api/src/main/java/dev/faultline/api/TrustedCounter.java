package dev.faultline.api;

import java.util.Map;

/**
 * The USIG of MinBFT: binds each message to the next value of a counter that never goes back.
 *
 * <p>It is software, so it models the protocol and neither the security nor the cost of an enclave. The counter and its
 * mark become durable together with the turn's other writes, and survive a {@code wipe}.
 */
public interface TrustedCounter {
    /**
     * How far a replica has voted. Each certificate attests the highest mark so far, which tells a receiver what the
     * messages before it can hold at most.
     */
    record Mark(long view, long position) implements Comparable<Mark> {
        public static final Mark ZERO = new Mark(0, 0);

        @Override
        public int compareTo(Mark other) {
            return view != other.view ? Long.compare(view, other.view) : Long.compare(position, other.position);
        }

        public Mark max(Mark other) {
            return compareTo(other) < 0 ? other : this;
        }
    }

    /** Proof that a replica's counter gave this value to one digest, and that this was its highest mark then. */
    record Certificate(int replica, long counter, Mark mark, Digest tag) {}

    /** Raises the mark, unless it is higher already, and certifies the digest with the next value; the first is 1. */
    Certificate certify(Digest digest, Mark mark);

    boolean verify(Certificate certificate, Digest digest);

    /** The last value issued, or zero. */
    long lastIssued();

    /** The highest mark so far. */
    Mark mark();

    /**
     * The common coin of a mark: equal at all replicas, and unknown to each until a majority has reached the mark.
     *
     * @param certified certificates with that mark from a majority of the replicas, each with its digest
     * @throws IllegalArgumentException if they are fewer, forged or of different marks
     */
    long toss(Map<Certificate, Digest> certified);
}

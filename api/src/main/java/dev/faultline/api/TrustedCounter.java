package dev.faultline.api;

/**
 * The USIG of MinBFT: binds each message to the next value of a counter that never goes back.
 *
 * <p>It is software, so it models the protocol and neither the security nor the cost of an enclave. The counter becomes
 * durable together with the turn's other writes, and survives a {@code wipe}.
 */
public interface TrustedCounter {
    /** Proof that a replica's counter gave this value to one digest. */
    record Certificate(int replica, long counter, Digest tag) {}

    /** Certifies the digest with the next value; the first is 1. */
    Certificate certify(Digest digest);

    boolean verify(Certificate certificate, Digest digest);

    /** The last value issued, or zero. */
    long lastIssued();
}

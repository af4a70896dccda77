package dev.faultline.api;

/** Ed25519 signatures; in the simulator, checked tokens that cost virtual time. */
public interface Signatures {
    /** The length of a signature. */
    int BYTES = 64;

    Bytes sign(Digest digest);

    /** False also for a signer that is no replica. */
    boolean verify(int signer, Digest digest, Bytes signature);
}

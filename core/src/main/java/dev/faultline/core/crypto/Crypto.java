package dev.faultline.core.crypto;

import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import dev.faultline.api.TrustedCounter.Mark;

/** The keys of all replicas, for one thread. Only the runtime holds it, and it lets a protocol sign as itself alone. */
public interface Crypto {
    /** Does ahead of time what would make the first signature slow. */
    void prepareSignatures();

    Bytes sign(int signer, Digest digest);

    boolean verify(int signer, Digest digest, Bytes signature);

    /** The tag with which a replica's trusted counter binds one of its values to a mark and a digest. */
    Digest counterTag(int replica, long counter, Mark mark, Digest digest);

    /** A random number that all trusted counters derive alike from a mark. */
    long coin(Mark mark);
}

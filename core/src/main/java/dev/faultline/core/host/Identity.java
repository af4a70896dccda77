package dev.faultline.core.host;

import dev.faultline.api.Bytes;
import dev.faultline.api.Cell;
import dev.faultline.api.Digest;
import dev.faultline.api.Signatures;
import dev.faultline.api.TrustedCounter;
import dev.faultline.core.crypto.Crypto;

/** A replica's own signatures and trusted counter. */
final class Identity implements Signatures, TrustedCounter {
    private final int self;
    private final int replicas;
    private final Crypto crypto;
    private final Cell counter;

    Identity(int self, int replicas, Crypto crypto, Cell counter) {
        this.self = self;
        this.replicas = replicas;
        this.crypto = crypto;
        this.counter = counter;
    }

    @Override
    public Bytes sign(Digest digest) {
        return crypto.sign(self, digest);
    }

    @Override
    public boolean verify(int signer, Digest digest, Bytes signature) {
        return isReplica(signer) && crypto.verify(signer, digest, signature);
    }

    @Override
    public boolean verify(Certificate certificate, Digest digest) {
        return isReplica(certificate.replica())
                && crypto.counterTag(certificate.replica(), certificate.counter(), digest).equals(certificate.tag());
    }

    @Override
    public Certificate certify(Digest digest) {
        counter.set(counter.get() + 1);
        return new Certificate(self, counter.get(), crypto.counterTag(self, counter.get(), digest));
    }

    @Override
    public long lastIssued() {
        return counter.get();
    }

    private boolean isReplica(int id) {
        return id >= 0 && id < replicas;
    }
}

package dev.faultline.core.host;

import dev.faultline.api.Bytes;
import dev.faultline.api.Cell;
import dev.faultline.api.Digest;
import dev.faultline.api.Signatures;
import dev.faultline.api.TrustedCounter;
import dev.faultline.core.crypto.Crypto;
import java.util.List;
import java.util.Map;

/** A replica's own signatures and trusted counter. */
final class Identity implements Signatures, TrustedCounter {
    private final int self;
    private final int replicas;
    private final Crypto crypto;
    private final Cell counter;
    private final Cell markView;
    private final Cell markPosition;

    Identity(int self, int replicas, Crypto crypto, Durables durables) {
        this.self = self;
        this.replicas = replicas;
        this.crypto = crypto;
        counter = durables.counter();
        markView = durables.markView();
        markPosition = durables.markPosition();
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
                && crypto.counterTag(certificate.replica(), certificate.counter(), certificate.mark(), digest)
                        .equals(certificate.tag());
    }

    @Override
    public Certificate certify(Digest digest, Mark mark) {
        Mark highest = mark().max(mark);
        markView.set(highest.view());
        markPosition.set(highest.position());
        counter.set(counter.get() + 1);
        return new Certificate(self, counter.get(), highest, crypto.counterTag(self, counter.get(), highest, digest));
    }

    @Override
    public Mark mark() {
        return new Mark(markView.get(), markPosition.get());
    }

    @Override
    public long lastIssued() {
        return counter.get();
    }

    @Override
    public long toss(Map<Certificate, Digest> certified) {
        List<Mark> marks =
                certified.keySet().stream().map(Certificate::mark).distinct().toList();
        long witnesses = certified.entrySet().stream()
                .filter(shown -> verify(shown.getKey(), shown.getValue()))
                .mapToInt(shown -> shown.getKey().replica())
                .distinct()
                .count();
        if (marks.size() != 1 || witnesses <= replicas / 2) {
            throw new IllegalArgumentException("the coin needs a majority's genuine certificates with one mark");
        }
        return crypto.coin(marks.getFirst());
    }

    private boolean isReplica(int id) {
        return id >= 0 && id < replicas;
    }
}

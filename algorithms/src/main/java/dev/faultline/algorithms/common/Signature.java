package dev.faultline.algorithms.common;

import dev.faultline.api.Bytes;
import dev.faultline.api.Signatures;

/** One replica's signature on a statement that the receiver knows. {@link Notary} makes and checks it. */
public record Signature(int signer, Bytes bytes) {
    /** Certificates are passed on before all their signatures are checked, so a padded one must not get in. */
    public Signature {
        if (bytes.length() > Signatures.BYTES) {
            throw new IllegalArgumentException("no signature has " + bytes.length() + " bytes");
        }
    }
}

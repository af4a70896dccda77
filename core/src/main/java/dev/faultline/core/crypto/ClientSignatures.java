package dev.faultline.core.crypto;

import dev.faultline.api.Bundle;
import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import dev.faultline.core.codec.Codec;

/** Signs and checks bundles as the load generators, whose one key is that of the node after the last replica. */
public final class ClientSignatures {
    private static final Codec<Bundle> BUNDLES = Codec.of(Bundle.class);

    private final Crypto crypto;
    private final int signer;

    public ClientSignatures(Crypto crypto, int replicas) {
        this.crypto = crypto;
        signer = replicas;
        crypto.prepareSignatures();
    }

    public Bundle sign(Bundle bundle) {
        return bundle.withSignature(crypto.sign(signer, digestOf(bundle)));
    }

    public boolean verify(Bundle bundle) {
        return crypto.verify(signer, digestOf(bundle), bundle.signature());
    }

    private static Digest digestOf(Bundle bundle) {
        return BUNDLES.digest(bundle.withSignature(Bytes.EMPTY));
    }
}

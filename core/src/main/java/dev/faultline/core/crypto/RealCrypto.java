package dev.faultline.core.crypto;

import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import dev.faultline.api.TrustedCounter.Mark;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PublicKeyParameters;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** Ed25519 and HMAC-SHA256, with keys that derive from the run's secret. */
public final class RealCrypto implements Crypto {
    private static final String HMAC = "HmacSHA256";

    /** Enough for the JIT, so that the run's first view change does not sign in the interpreter. */
    private static final int WARMING_ROUNDS = 30;

    private record KeyPair(Ed25519PrivateKeyParameters secret, Ed25519PublicKeyParameters known) {}

    private final Mac derivation;
    private final Mac counters;
    private final int replicas;
    private final Map<Integer, KeyPair> keys = new HashMap<>();

    public RealCrypto(byte[] secret, int replicas) {
        this.replicas = replicas;
        derivation = hmac(secret);
        counters = hmac(derive("trusted counter"));
    }

    @Override
    public void prepareSignatures() {
        for (int round = 0; round < Math.max(replicas, WARMING_ROUNDS); round++) {
            int signer = round % replicas;
            if (!verify(signer, Digest.ZERO, sign(signer, Digest.ZERO))) {
                throw new IllegalStateException("Ed25519 rejects its own signature");
            }
        }
    }

    @Override
    public Bytes sign(int signer, Digest digest) {
        byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
        keysOf(signer).secret().sign(Ed25519.Algorithm.Ed25519, null, digest.toArray(), 0, Digest.BYTES, signature, 0);
        return Bytes.wrap(signature);
    }

    @Override
    public boolean verify(int signer, Digest digest, Bytes signature) {
        return signature.length() == Ed25519.SIGNATURE_SIZE
                && keysOf(signer)
                        .known()
                        .verify(
                                Ed25519.Algorithm.Ed25519,
                                null,
                                digest.toArray(),
                                0,
                                Digest.BYTES,
                                signature.toArray(),
                                0);
    }

    @Override
    public Digest counterTag(int replica, long counter, Mark mark, Digest digest) {
        counters.update(ByteBuffer.allocate(Integer.BYTES + 3 * Long.BYTES)
                .putInt(replica)
                .putLong(counter)
                .putLong(mark.view())
                .putLong(mark.position())
                .flip());
        return Digest.of(counters.doFinal(digest.toArray()));
    }

    @Override
    public long coin(Mark mark) {
        return Digest.of(derive("coin " + mark.view() + " " + mark.position())).first();
    }

    private KeyPair keysOf(int replica) {
        return keys.computeIfAbsent(replica, _ -> {
            var secret = new Ed25519PrivateKeyParameters(derive("signature " + replica));
            return new KeyPair(secret, secret.generatePublicKey());
        });
    }

    private byte[] derive(String purpose) {
        return derivation.doFinal(purpose.getBytes(StandardCharsets.UTF_8));
    }

    private static Mac hmac(byte[] key) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key, HMAC));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + HMAC, e);
        }
    }
}

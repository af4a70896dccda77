package dev.faultline.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import dev.faultline.api.TrustedCounter.Mark;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class RealCryptoTest {
    private static final Digest MESSAGE = new Digest(1, 2, 3, 4);

    private final Crypto signer = withSecret("one run");
    private final Crypto peer = withSecret("one run");
    private final Crypto stranger = withSecret("another run");

    private static Crypto withSecret(String secret) {
        return new RealCrypto(secret.getBytes(StandardCharsets.UTF_8), 3);
    }

    @Test
    void aSignatureFitsOneSignerOneDigestAndOneRun() {
        signer.prepareSignatures();
        Bytes signature = signer.sign(1, MESSAGE);

        assertThat(peer.verify(1, MESSAGE, signature)).isTrue();
        assertThat(peer.verify(2, MESSAGE, signature)).isFalse();
        assertThat(peer.verify(1, Digest.ZERO, signature)).isFalse();
        assertThat(peer.verify(1, MESSAGE, Bytes.EMPTY)).isFalse();
        assertThat(stranger.verify(1, MESSAGE, signature)).isFalse();
    }

    @Test
    void aCounterTagFitsOneReplicaOneValueOneDigestAndOneRun() {
        assertThat(signer.counterTag(1, 7, Mark.ZERO, MESSAGE))
                .isEqualTo(peer.counterTag(1, 7, Mark.ZERO, MESSAGE))
                .isNotIn(
                        peer.counterTag(2, 7, Mark.ZERO, MESSAGE),
                        peer.counterTag(1, 8, Mark.ZERO, MESSAGE),
                        peer.counterTag(1, 7, Mark.ZERO, Digest.ZERO),
                        stranger.counterTag(1, 7, Mark.ZERO, MESSAGE));
    }
}

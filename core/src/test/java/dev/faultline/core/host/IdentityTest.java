package dev.faultline.core.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.api.Digest;
import dev.faultline.api.TrustedCounter.Certificate;
import dev.faultline.api.TrustedCounter.Mark;
import dev.faultline.core.Conditions;
import dev.faultline.core.crypto.RealCrypto;
import dev.faultline.core.storage.MemoryJournal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IdentityTest {
    private static final int REPLICAS = 4;

    private final List<Identity> identities = IntStream.range(0, REPLICAS)
            .mapToObj(id -> new Identity(
                    id,
                    REPLICAS,
                    new RealCrypto(new byte[32], REPLICAS),
                    new Durables(new MemoryJournal(1 << 20), new Conditions(0, false, 0, 0, List.of(), List.of()))))
            .toList();

    @Test
    void anyMajorityShowsAnyReplicaTheSameCoin() {
        var drawn = new HashSet<Integer>();
        for (int position = 1; position <= 50; position++) {
            long coin = identities.get(0).toss(certify(position, 0, 1, 2));
            assertThat(identities.get(3).toss(certify(position, 1, 2, 3))).isEqualTo(coin);
            drawn.add(Math.floorMod(coin, REPLICAS));
        }
        assertThat(drawn).hasSize(REPLICAS);
    }

    @Test
    void halfTheReplicasCannotToss() {
        assertRefused(certify(1, 0, 1, 1));
    }

    @Test
    void aForgedCertificateDoesNotCount() {
        Map<Certificate, Digest> certified = certify(1, 0, 1);
        certified.put(new Certificate(2, 1, new Mark(0, 1), Digest.ZERO), Digest.ZERO);
        assertRefused(certified);
    }

    @Test
    void aMarkThatOnlyOneReplicaHasReachedStaysSecret() {
        Map<Certificate, Digest> certified = certify(1, 0, 1);
        certified.putAll(certify(2, 2));
        assertRefused(certified);
    }

    private Map<Certificate, Digest> certify(long position, int... replicas) {
        var certified = new HashMap<Certificate, Digest>();
        for (int replica : replicas) {
            certified.put(identities.get(replica).certify(Digest.ZERO, new Mark(0, position)), Digest.ZERO);
        }
        return certified;
    }

    private void assertRefused(Map<Certificate, Digest> certified) {
        assertThatThrownBy(() -> identities.get(0).toss(certified)).isInstanceOf(IllegalArgumentException.class);
    }
}

package dev.faultline.operator;

import dev.faultline.operator.desired.RunIdentity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Objects;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Derives each run's secret from one key, so that the operator needs no right to read a Secret but its own. */
final class RunSecrets {
    private static final String ALGORITHM = "HmacSHA256";
    private static final String ENTRY = "key";
    private static final int KEY_BYTES = 32;

    private final SecretKeySpec key;

    RunSecrets(byte[] key) {
        this.key = new SecretKeySpec(key, ALGORITHM);
    }

    /** Draws the key on first use. The chart leaves its Secret empty: a template would draw another each time. */
    static RunSecrets keptIn(String name, KubernetesClient client) {
        Secret kept = Objects.requireNonNull(
                client.secrets().withName(name).get(), () -> "the Secret " + name + " is gone; run helm upgrade");
        if (!kept.getData().containsKey(ENTRY)) {
            byte[] drawn = new byte[KEY_BYTES];
            new SecureRandom().nextBytes(drawn);
            kept.getData().put(ENTRY, Base64.getEncoder().encodeToString(drawn));
            client.resource(kept).lockResourceVersion().update();
        }
        return new RunSecrets(Base64.getDecoder().decode(kept.getData().get(ENTRY)));
    }

    /** The API server draws the UID, so no author can choose another run's. */
    String of(RunIdentity run) {
        return sign(run.uid());
    }

    /** Anyone may read it. No UID has a space, so it is no run's secret. */
    String seal(String campaignUid, String image) {
        return sign(campaignUid + " " + image);
    }

    private String sign(String text) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(StandardCharsets.UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}

package dev.faultline.transport;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** One incarnation of a node, and the keys that it derives from the run's secret. */
final class Credentials {
    private static final String ALGORITHM = "HmacSHA256";

    private final SecureRandom random = new SecureRandom();
    private final long incarnation = random.nextLong();
    private final int self;
    private final Mac root;

    /** Each {@code purpose} has keys of its own, so that one kind of connection cannot pass for another. */
    Credentials(byte[] secret, String purpose, int self) {
        this.self = self;
        root = mac(mac(secret).doFinal(purpose.getBytes(StandardCharsets.UTF_8)));
    }

    int self() {
        return self;
    }

    Hello freshHello(int to) {
        return new Hello(self, to, incarnation, random.nextLong(), random.nextLong());
    }

    /** The key of one direction of one connection: it depends on both ids, both nonces and their order. */
    Framing framing(Hello sender, Hello receiver) {
        root.update(sender.bytes());
        return new Framing(mac(root.doFinal(receiver.bytes())));
    }

    private static Mac mac(byte[] key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }
}

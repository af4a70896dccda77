package dev.faultline.driver;

import dev.faultline.core.Report;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/**
 * Tells whether a client has accepted a wrong reply since a memory fault. The safety check cannot: where it trusts the
 * corrupted replica, it does not know which side is right. Until the first write this costs nothing.
 */
final class Witness {
    /** How many bundles a sound replica may lag behind the clients, or they behind it. */
    private static final int REMEMBERED = 1 << 16;

    private final Recorder recorder;
    private final BitSet corrupted = new BitSet();
    private final SequencedMap<BundleId, Long> accepted = new LinkedHashMap<>();
    private final SequencedMap<BundleId, Long> sound = new LinkedHashMap<>();
    private boolean watching;

    Witness(Recorder recorder) {
        this.recorder = recorder;
    }

    void corrupted(int replica) {
        corrupted.set(replica);
        watching = true;
    }

    void accepted(BundleId bundle, long repliesHash) {
        if (watching) {
            compare(bundle, repliesHash, accepted, sound);
        }
    }

    /** Takes the reports of trusted replicas. */
    void take(int replica, Report report) {
        if (watching && !corrupted.get(replica) && report instanceof Report.Delivered delivered) {
            delivered
                    .bundles()
                    .forEach(bundle -> compare(
                            new BundleId(bundle.generator(), bundle.sequence()),
                            bundle.repliesHash(),
                            sound,
                            accepted));
        }
    }

    /** Once is enough, until the next write. */
    void misled() {
        if (watching) {
            watching = false;
            recorder.record(new RunEvent.ClientMisled());
        }
    }

    private void compare(BundleId bundle, long hash, SequencedMap<BundleId, Long> own, Map<BundleId, Long> others) {
        own.putIfAbsent(bundle, hash);
        if (own.size() > REMEMBERED) {
            own.pollFirstEntry();
        }
        if (others.getOrDefault(bundle, hash) != hash) {
            misled();
        }
    }
}

package dev.faultline.driver;

import dev.faultline.core.Report;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells whether a client has accepted a wrong reply since a memory fault. The safety check cannot: where it trusts the
 * corrupted replica, it does not know which side is right. Until the first write this costs nothing.
 */
final class Witness {
    /** How many bundles a sound replica may lag behind the clients, or they behind it. */
    private static final int REMEMBERED = 1 << 16;

    private final Recorder recorder;
    private final BitSet corrupted = new BitSet();
    // By generator.
    private final Map<Integer, Recent> accepted = new HashMap<>();
    private final Map<Integer, Recent> sound = new HashMap<>();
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

    private void compare(BundleId bundle, long hash, Map<Integer, Recent> own, Map<Integer, Recent> others) {
        own.computeIfAbsent(bundle.generator(), _ -> new Recent()).remember(bundle.sequence(), hash);
        Recent theirs = others.get(bundle.generator());
        if (theirs != null && theirs.contradicts(bundle.sequence(), hash)) {
            misled();
        }
    }

    /** The first hash of each of a generator's latest bundles, in a ring. */
    private static final class Recent {
        private final long[] sequences = new long[REMEMBERED];
        private final long[] hashes = new long[REMEMBERED];

        Recent() {
            Arrays.fill(sequences, -1);
        }

        void remember(long sequence, long hash) {
            int slot = Math.floorMod(sequence, REMEMBERED);
            if (sequences[slot] < sequence) {
                sequences[slot] = sequence;
                hashes[slot] = hash;
            }
        }

        boolean contradicts(long sequence, long hash) {
            int slot = Math.floorMod(sequence, REMEMBERED);
            return sequences[slot] == sequence && hashes[slot] != hash;
        }
    }
}

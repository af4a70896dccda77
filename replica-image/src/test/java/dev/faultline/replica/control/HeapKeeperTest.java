package dev.faultline.replica.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeapKeeperTest {
    @Test
    void aLogThatKeepsTurningOverIsCollectedLongBeforeTheHeapIsFull() throws Exception {
        var command = new ArrayList<>(Jvm.replica(List.of("-Xms48m", "-Xmx2g")));
        command.set(command.size() - 1, TurningLog.class.getName());

        Process replica = new ProcessBuilder(command).redirectErrorStream(true).start();

        assertThat(replica.inputReader().lines()).endsWith("collected");
    }

    @Test
    void aLightlyLoadedReplicaIsCollectedBeforeItOutgrowsItsFirstHeap() {
        long firstOldGeneration = 32 << 20;
        assertThat(HeapKeeper.limitFor(12 << 20)).isBetween(24L << 20, firstOldGeneration);
    }

    @Test
    void aLargeLogLeavesRoomForAboutThreeTimesAsMuchGarbage() {
        assertThat(HeapKeeper.limitFor(250 << 20)).isBetween(950L << 20, 1000L << 20);
    }

    /** Keeps its last 16 MiB, so that all is promoted before it dies, until an entry that died there is collected. */
    static final class TurningLog {
        public static void main(String[] args) throws InterruptedException {
            HeapKeeper.startIfAsked();
            var log = new ArrayDeque<byte[]>();
            log.add(new byte[1]);
            System.gc();
            var promoted = new WeakReference<>(log.getFirst());
            for (int mib = 0; mib < 512 && !promoted.refersTo(null); mib++) {
                log.add(new byte[1 << 20]);
                if (log.size() > 16) {
                    log.removeFirst();
                }
                Thread.sleep(1);
            }
            System.out.println(promoted.refersTo(null) ? "collected" : "kept");
        }
    }
}

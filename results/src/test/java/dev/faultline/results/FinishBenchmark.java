package dev.faultline.results;

import static dev.faultline.results.Script.MS;
import static dev.faultline.results.Script.row;
import static dev.faultline.results.Script.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times a result of {@code -Drequests} in batches of {@code -Dbatch}, offered at a million a second to four replicas. It runs only when named. */
class FinishBenchmark {
    private static final int BATCH = Integer.getInteger("batch", 200);

    @Test
    void recordFinishAndQuery(@TempDir Path dir) {
        long requests = Long.getLong("requests", 20_000_000) / BATCH * BATCH;
        time("record", () -> record(dir, requests));
        time("finish", () -> assertThat(Results.finish(dir).passed()).isTrue());
        time(
                "query",
                () -> assertThat(rows(dir, "SELECT count(latency_ns) FROM requests"))
                        .containsExactly(row(requests)));
        System.out.println("run.duckdb: " + dir.resolve("run.duckdb").toFile().length() + " bytes");
    }

    private static void record(Path dir, long requests) {
        var random = new SplittableRandom(1);
        long dueNs = 0;
        long confirmedNs = 0;
        try (Spool spool = Spool.create(dir, Script.info())) {
            for (long first = 0; first < requests; first += BATCH) {
                long[] intendedNs = new long[BATCH];
                for (int i = 0; i < BATCH; i++) {
                    dueNs += random.nextLong(2000);
                    intendedNs[i] = dueNs;
                }
                spool.record(new RunEvent.Offered(first, intendedNs, dueNs, false, 0));
                long hash = random.nextLong();
                for (int replica = 0; replica < 4; replica++) {
                    spool.record(new RunEvent.Delivered(replica, first / BATCH, BATCH, hash, ~hash));
                }
                confirmedNs = Math.max(confirmedNs, dueNs + random.nextLong(MS, 3 * MS));
                spool.record(new RunEvent.Confirmed(first, intendedNs, confirmedNs));
            }
            spool.record(new RunEvent.LoadEnded(dueNs + 1));
            spool.record(new RunEvent.Ended(confirmedNs, RunEvent.Ending.COMPLETED, ""));
        }
    }

    private static void time(String step, Runnable action) {
        long start = System.nanoTime();
        action.run();
        System.out.println(step + ": " + (System.nanoTime() - start) / MS + " ms");
    }
}

package dev.faultline.results;

import static dev.faultline.results.Script.row;
import static dev.faultline.results.Script.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestRowsTest {
    /** No multiple of it fills DuckDB's chunks, so threads share batches. */
    private static final int BATCH = 999;

    /** Request r is due at r ns. Of every three batches one is confirmed, one only sent, and one never sent. */
    @Test
    void severalThreadsLoadEachRowOnceAndWhole(@TempDir Path dir) {
        long requests = Math.ceilDiv(RequestRows.MANY_ROWS, BATCH) * BATCH;
        var script = new Script();
        for (long first = 0; first < requests; first += BATCH) {
            long fate = first / BATCH % 3;
            RunEvent.Offered offered = script.offerNs(
                    fate == 2 ? RunEvent.Offered.NEVER_SENT : first + BATCH,
                    fate == 2,
                    LongStream.range(first, first + BATCH).toArray());
            if (fate == 0) {
                script.confirmNs(offered, first + 2 * BATCH);
            }
        }
        script.end(1000, 1000).finish(dir);

        assertThat(rows(dir, """
                        SELECT count(*), max(request) + 1, bit_xor(hash(request)) = (SELECT bit_xor(hash(range)) FROM range(%2$d)),
                            count(*) FILTER (intended_ns = request AND held_back = (fate = 2)
                                AND sent_ns IS NOT DISTINCT FROM if(fate < 2, start + %1$d, NULL)
                                AND client_node IS NOT DISTINCT FROM if(fate < 2, 3, NULL)
                                AND confirmed_ns IS NOT DISTINCT FROM if(fate = 0, start + 2 * %1$d, NULL))
                        FROM (SELECT *, request // %1$d %% 3 AS fate, request // %1$d * %1$d AS start FROM requests)
                        """.formatted(BATCH, requests))).containsExactly(row(requests, requests, true, requests));
    }
}

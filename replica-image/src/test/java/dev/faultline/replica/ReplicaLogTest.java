package dev.faultline.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class ReplicaLogTest {
    @Test
    void aFloodIsCutOffButItsLastLinesStillExplainTheExit() {
        StringBuilder kept = new StringBuilder();
        ReplicaLog log = new ReplicaLog(kept::append);
        String output = "noise\n".repeat(ReplicaLog.LIMIT_CHARS / 3) + "the cause: ü\n";

        log.follow(new ByteArrayInputStream(output.getBytes(StandardCharsets.UTF_8)));

        assertThat(kept.length()).isBetween(ReplicaLog.LIMIT_CHARS, ReplicaLog.LIMIT_CHARS + 10_000);
        assertThat(kept.substring(kept.length() - 100)).endsWith("the log is full; the rest is dropped\n");
        assertThat(log.takeLastLines()).isEqualTo("noise\n".repeat(7) + "the cause: ü");
        assertThat(log.takeLastLines()).isEmpty();
    }
}

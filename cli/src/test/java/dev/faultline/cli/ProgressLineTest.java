package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.model.status.FaultStatus;
import dev.faultline.model.status.Progress;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    private final StringWriter err = new StringWriter();
    private long wallNs;

    @Test
    void aLogGetsALineASecond() {
        play(false, Duration.ofMillis(100), 4);

        assertThat(err.toString()).isEqualTo("""
                   0.0s    1,235 req/s  p50 4.568ms  p99 -        leader 0  faults -
                   1.0s    1,235 req/s  p50 4.568ms  p99 -        leader 0  faults -
                   2.0s    1,235 req/s  p50 4.568ms  p99 -        leader -  faults cut
                   3.0s    1,235 req/s  p50 4.568ms  p99 -        leader -  faults cut
                """);
    }

    @Test
    void aLogOfALongSimulationThinsOutToTheChanges() {
        play(false, Duration.ZERO, 1_000);

        assertThat(err.toString().lines().map(line -> line.substring(0, 7).strip()))
                .hasSize(101)
                .endsWith("99.0s", "500.0s");
    }

    @Test
    void aTerminalRedrawsOneLineAndKeepsTheChanges() {
        play(true, Duration.ofMillis(100), 4);

        assertThat(err.toString().chars().filter(character -> character == '\n'))
                .hasSize(2);
        assertThat(err.toString()).contains("\r\u001b[K", " 3.9s");
    }

    private void play(boolean interactive, Duration wallPerStep, int seconds) {
        var line = new ProgressLine(new Terminal(new StringWriter(), err, interactive), () -> wallNs);
        for (long ms = 0; ms < seconds * 1_000L; ms += 100) {
            boolean cut = ms >= seconds * 500L;
            var fault = new FaultStatus(
                    "cut", cut ? FaultStatus.State.Active : FaultStatus.State.Scheduled, List.of(0), null);
            wallNs += wallPerStep.toNanos();
            line.show(new Progress(Progress.Stage.MEASURING, ms, cut ? null : 0, 1234.6, 4.5678, null, List.of(fault)));
        }
    }
}

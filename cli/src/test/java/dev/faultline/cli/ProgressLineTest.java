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
        play(false, Duration.ofMillis(100));

        assertThat(err.toString()).isEqualTo("""
                   0.0s    1,235 req/s  p50 4.568ms  p99 -        leader 0  faults -
                   1.0s    1,235 req/s  p50 4.568ms  p99 -        leader 0  faults -
                   2.0s    1,235 req/s  p50 4.568ms  p99 -        leader -  faults cut
                   3.0s    1,235 req/s  p50 4.568ms  p99 -        leader -  faults cut
                """);
    }

    @Test
    void aLogOfAFastSimulationGetsOnlyTheChanges() {
        play(false, Duration.ofMillis(1));

        assertThat(err.toString().lines().map(line -> line.substring(0, 7).strip()))
                .containsExactly("0.0s", "2.0s");
    }

    @Test
    void aTerminalRedrawsOneLineAndKeepsTheChanges() {
        play(true, Duration.ofMillis(100));

        assertThat(err.toString().chars().filter(character -> character == '\n'))
                .hasSize(2);
        assertThat(err.toString()).contains("\r\u001b[K", " 3.9s");
    }

    private void play(boolean interactive, Duration wallPerStep) {
        var line = new ProgressLine(new Terminal(new StringWriter(), err, interactive), () -> wallNs);
        for (long ms = 0; ms < 4_000; ms += 100) {
            boolean cut = ms >= 2_000;
            var fault = new FaultStatus(
                    "cut", cut ? FaultStatus.State.Active : FaultStatus.State.Scheduled, List.of(0), null);
            wallNs += wallPerStep.toNanos();
            line.show(new Progress(Progress.Stage.MEASURING, ms, cut ? null : 0, 1234.6, 4.5678, null, List.of(fault)));
        }
    }
}

package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.cli.ClusterProgress.NoStart;
import java.io.StringWriter;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

class ClusterProgressTest {
    private final StringWriter err = new StringWriter();
    private long nanos;
    private final ClusterProgress progress =
            new ClusterProgress(new Terminal(new StringWriter(), err, false), Duration.ofMinutes(5), () -> nanos);

    private void show(int minute, String kind, String status) throws NoStart {
        nanos = Duration.ofMinutes(minute).toNanos();
        progress.show(
                new ObjectMapper().valueToTree(new Yaml().load("{kind: " + kind + ", status: {" + status + "}}")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | problem: InvalidSpec, message: unknown algorithm          | true  | InvalidSpec: unknown algorithm
            0 | problem: CreationRefused, message: violates PodSecurity   | false | violates PodSecurity
            6 | problem: CreationRefused, message: exceeded quota         | false | exceeded quota (gave up after 5m
            6 | problem: Unschedulable, message: no node                  | false | Unschedulable: no node (gave up
            6 | ''                                                        | false | no operator has looked at it
            """)
    void onlyAProblemThatMayPassIsWaitedFor(int minute, String status, boolean isBadInput, String cause)
            throws NoStart {
        if (minute > 0) {
            show(4, "Experiment", status);
        }

        assertThatThrownBy(() -> show(minute, "Experiment", status))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        NoStart.class, e -> assertThat(e.isBadInput).isEqualTo(isBadInput));
    }

    @Test
    void onlyAStartThatNothingHoldsUpMayHaveGoneOnUnseen() {
        assertThatThrownBy(() -> show(6, "Experiment", "phase: Starting"))
                .isInstanceOfSatisfying(
                        NoStart.class, e -> assertThat(e.mayHaveRun).isTrue());
        assertThatThrownBy(() -> show(6, "Experiment", "phase: Starting, problem: Unschedulable"))
                .isInstanceOfSatisfying(
                        NoStart.class, e -> assertThat(e.mayHaveRun).isFalse());
    }

    @Test
    void aRunThatHasStartedIsNeverGivenUp() throws NoStart {
        show(
                1,
                "Experiment",
                "phase: Running, leader: 2, figures: {elapsedSeconds: 3, throughput: 99.5}, faults: [{name: cut, state: Active}]");
        show(60, "Experiment", "phase: Running, problem: OrchestratorUnreachable, message: no answer");
        show(61, "Experiment", "phase: Running, problem: OrchestratorUnreachable, message: no answer");

        assertThat(err.toString()).isEqualTo("""
                   3.0s     99.5 req/s  p50 -        p99 -        leader 2  faults cut
                OrchestratorUnreachable: no answer
                """);
    }

    @Test
    void aCampaignsFirstRunMayBeLong() throws NoStart {
        String ready = "conditions: [{type: Ready, status: 'True'}], total: 2, ";
        show(1, "Campaign", ready + "message: running 1-r0");
        show(60, "Campaign", ready + "message: running 1-r0");
        show(
                61,
                "Campaign",
                ready + "message: running 2-r0, finished: 1, runs: [{name: 1-r0, verdict: Missed, message: too slow}]");

        assertThat(err.toString()).isEqualTo("running 1-r0\n[1/2] 1-r0: Missed, too slow\nrunning 2-r0\n");
    }
}

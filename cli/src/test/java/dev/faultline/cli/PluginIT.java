package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.model.status.Summary;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code ./faultline run --plugin}. */
class PluginIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sim", "local"})
    void theTutorialRunsAlsoIfItsJarGoesAway(String backend) throws Exception {
        String jar = new Plugins(folder).jar();
        Summary summary;
        try (var run = new Faultline(
                folder,
                "run",
                Plugins.EXPERIMENT,
                "--plugin",
                jar,
                "--backend",
                backend,
                "--set",
                "drain=1m",
                "--json")) {
            run.awaitMessage("recording to");
            Files.delete(Path.of(jar));
            summary = run.finish().exited(0).summary();
        }

        assertThat(summary.requests().confirmed())
                .isPositive()
                .isEqualTo(summary.requests().offered());
        assertThat(summary.faults().getFirst().liftedAtMs()).isNotNull();
        assertThat(summary.environment().get("plug-in fixed-leader, tickets")).matches("sha256:[0-9a-f]{64}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sim", "local"})
    void anExceptionInAHandlerShowsWhereItWasThrown(String backend) throws Exception {
        String jar = new Plugins(
                        folder,
                        "deliver(Math.min(upTo, stored()));",
                        "deliver(Math.min(upTo, stored()) / (2 - context.self()));")
                .jar();

        Outcome outcome = Faultline.run(folder, "run", Plugins.EXPERIMENT, "--plugin", jar, "--backend", backend);

        assertThat(outcome.status()).isEqualTo(3);
        assertThat(outcome.out())
                .contains(
                        "Replica 2 failed in: message Commit",
                        "ArithmeticException",
                        "at example.FixedLeader$Replica.onMessage(FixedLeader.java:");
    }

    @Test
    void aCampaignGoesOnAfterAFailedRunAndTakesNoFiguresFromIt() throws Exception {
        String jar = new Plugins(
                        folder, "last = ticket;", "last = ticket; if (last > 2_000) { throw new AssertionError(); }")
                .jar();

        Outcome outcome = Faultline.run(
                folder,
                "run",
                Outcome.ROOT + "/examples/campaign.yaml",
                "--plugin",
                jar,
                "--backend",
                "sim",
                "--json",
                "--set",
                "application.name=tickets",
                "--set",
                "replicas=3",
                "--set",
                "repetitions=1",
                "--set",
                "workload.rate=100");

        assertThat(outcome.status()).isEqualTo(3);
        assertThat(outcome.err()).contains("A client failed", "at example.Tickets$Customer.onReply");
        assertThat(outcome.json().get("groups").findValuesAsText("failed")).containsExactly("1", "1");
        assertThat(outcome.json().at("/runs/0/throughput").asDouble()).isPositive();
        assertThat(outcome.json().at("/groups/0/throughput/mean").isNull()).isTrue();
    }

    @Test
    void aReplicaThatHangsAtItsStartFailsTheRunAndShowsWhere() throws Exception {
        String jar = new Plugins(
                        folder,
                        "context.reportView(0, LEADER);",
                        "new java.util.concurrent.Semaphore(0).acquireUninterruptibly();")
                .jar();

        try (var run = new Faultline(
                folder,
                "run",
                Plugins.EXPERIMENT,
                "--plugin",
                jar,
                "--set",
                "replicas=1",
                "--set",
                "tolerate=0",
                "--set",
                "pods.jvmOptions=[-Dfaultline.startLimit=5s]")) {
            Outcome outcome = run.finish();

            assertThat(outcome.status()).isEqualTo(3);
            assertThat(outcome.out())
                    .contains("Replica 0 failed in: start", "not returned within 5s", "ReplicaMain.main(");
        }
    }
}

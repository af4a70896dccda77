package dev.faultline.orchestrator;

import static dev.faultline.orchestrator.Fixtures.patiently;
import static dev.faultline.orchestrator.Fixtures.plan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.status.FaultStatus;
import dev.faultline.results.RunEvent;
import dev.faultline.results.SafetyCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Local runs of MinBFT on real processes. */
class LocalRunIT {
    private static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1");

    @TempDir
    Path out;

    private final Events events = new Events();
    private final Set<ProcessHandle> processes = new HashSet<>();
    private final Set<Path> storage = new HashSet<>();
    private LocalRun run;

    @AfterEach
    void leavesNothingBehind() {
        ProcessHandle.current().descendants().forEach(processes::add);
        run.close();
        patiently()
                .untilAsserted(() -> assertThat(processes)
                        .noneMatch(process -> process.info().command().isPresent()));
        assertThat(storage).noneMatch(Files::exists);
    }

    @Test
    void replicasAreKilledAndComeBackWhetherPlannedOrNot() throws Exception {
        start(QUICK_START);
        events.awaitDeliveries(0, 1, 2);
        ProcessHandle leader = replica(0);

        run.edit(plan("{name: kill, target: {replicas: [0]}, crash: {}}"), Duration.ZERO);
        patiently().until(() -> run.progress().faults().getFirst().state() == FaultStatus.State.Active);
        patiently().until(() -> !leader.isAlive());
        events.awaitDeliveries(1, 2);
        run.edit(plan(""), Duration.ZERO);
        events.awaitDeliveries(0);

        replica(2).destroyForcibly();
        patiently().until(() -> events.changesOf(2).size() == 3);
        events.awaitDeliveries(0, 1, 2);
        patiently().until(() -> events.of(RunEvent.Usage.class).stream().anyMatch(usage -> usage.replica() == 1));
        end();

        assertThat(events.changesOf(0)).containsExactly("started", "killed", "started");
        assertThat(events.changesOf(1)).containsExactly("started");
        assertThat(events.changesOf(2)).containsExactly("started", "exited", "started");
        assertThat(events.safety()).isEqualTo(new SafetyCheck.Held());
        assertThat(events.of(RunEvent.Usage.class))
                .anySatisfy(usage -> assertThat(List.of(usage.cpuNs(), usage.sentBytes(), usage.receivedBytes()))
                        .allMatch(amount -> amount > 0));
        assertThat(out.resolve("logs/replica-0.log")).content().contains("killed by a crash fault");
        assertThat(out.resolve("logs/replica-2.log")).content().contains("exited with status 137");
    }

    @Test
    void anEditStartsAnInjectorAndAReplicaThatThrowsAfterItsWriteDoesNotFailTheRun() throws Exception {
        start(QUICK_START);
        events.awaitDeliveries(0, 1, 2);
        // The buffer that holds kv's versions then has room for none.
        String limit = "dev.faultline.replica.Roots.replica.turns.context.execution.application.versions.limit";

        run.edit(plan("{name: m, target: {replicas: [2]}, memory: {symbol: " + limit + ", value: 0}}"), Duration.ZERO);
        patiently()
                .until(() -> events.changesOf(2).contains("halted")
                        && !events.of(RunEvent.Injected.class).isEmpty());
        assertThat(ProcessHandle.current().children())
                .as("the supervisors' process and the injector")
                .hasSize(2);
        events.awaitDeliveries(0, 1);
        end();

        var write = events.of(RunEvent.Injected.class).getFirst().injection();
        assertThat(List.of(write.oldBytes(), write.newBytes())).containsExactly("e8030000", "00000000");
        assertThat(events.safety()).isEqualTo(new SafetyCheck.Held());
    }

    @Test
    void aTerminalsSignalsLeaveTheReplicasToHandInTheirEvidence() throws Exception {
        start(QUICK_START);
        events.awaitDeliveries(0, 1, 2);
        List<ProcessHandle> children = ProcessHandle.current().descendants().toList();
        assertThat(children)
                .as("the supervisors' process, and three replicas and freezers")
                .hasSize(7);

        for (ProcessHandle child : children) {
            String signals = "kill -INT $0 && kill -HUP $0 && kill -TERM $0";
            assertThat(new ProcessBuilder("sh", "-c", signals, String.valueOf(child.pid()))
                            .start()
                            .waitFor())
                    .isZero();
        }
        events.awaitDeliveries(0, 1, 2);
        end();

        assertThat(events.of(RunEvent.Lifecycle.class))
                .extracting(RunEvent.Lifecycle::change)
                .containsOnly("started");
        assertThat(events.safety()).isEqualTo(new SafetyCheck.Held());
    }

    @Test
    void aKilledSupervisorTakesEvenAPausedReplicaAlongAndFailsTheRun() throws Exception {
        start(QUICK_START);
        events.awaitDeliveries(0, 1, 2);
        ProcessHandle orphan = replica(1);
        run.edit(plan("{name: freeze, target: {replicas: [1]}, pause: {}}"), Duration.ZERO);
        patiently().until(() -> events.of(RunEvent.FaultStepped.class).size() == 1);

        orphan.parent().orElseThrow().destroyForcibly();

        // A process that has ended has no command, also while nobody has collected its status.
        patiently().until(() -> orphan.info().command().isEmpty());
        assertThat(awaitEnd().ending()).isEqualTo(RunEvent.Ending.FAILED);
        assertThat(awaitEnd().detail()).contains("supervisor exited with status 137");
        assertThat(events.safety()).isInstanceOf(SafetyCheck.Unknown.class);
    }

    @Test
    void aDelayAndAPauseAreLiftedWithFullQueuesAndTheReplicaCatchesUp() throws Exception {
        String spec =
                "algorithm: {name: raft, parameters: {leaderTimeout: 10m}}, drain: 60s, workload: {rate: %d, payloadBytes: 500000}";
        String pause = "{name: freeze, at: start, target: {replicas: [2]}, pause: {}}";
        String far = "{name: far, at: start, target: {replicas: [2]}, network: {latency: 1h, clients: true}}";
        start(plan(spec.formatted(60), pause + ", " + far), List.of("-Xmx600m"));
        // By then more was sent to it than a link's queue holds.
        patiently()
                .until(() -> events.of(RunEvent.Confirmed.class).stream()
                                .mapToInt(done -> done.intendedNs().length)
                                .sum()
                        > 150);

        run.edit(plan(spec.formatted(10), pause), Duration.ZERO);
        patiently().until(() -> run.progress().faults().getLast().state() == FaultStatus.State.Lifted);
        assertThat(events.positionOf(2)).isZero();
        long missed = events.positionOf(0);
        run.edit(plan(spec.formatted(10), ""), Duration.ZERO);

        patiently().until(() -> events.positionOf(2) > missed);
        assertThat(events.changesOf(2)).containsExactly("started");
    }

    @Test
    void twoGeneratorsShareTheLoadUntilOneIsKilled() throws Exception {
        start(
                plan(
                        "algorithm: {name: raft}, replicas: 1, tolerate: 0, application: {name: kv}, workload: {generators: 2}",
                        ""),
                QUICK_START);
        patiently()
                .until(() -> events.of(RunEvent.Confirmed.class).stream()
                                .filter(done -> done.firstRequest() > Integer.MAX_VALUE)
                                .count()
                        > 20);

        ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains("ExitOnOutOfMemoryError"))
                .forEach(ProcessHandle::destroyForcibly);

        assertThat(awaitEnd().ending()).isEqualTo(RunEvent.Ending.FAILED);
        assertThat(awaitEnd().detail()).contains("Load generator 1");
        assertThat(events.of(RunEvent.Confirmed.class))
                .isSortedAccordingTo(Comparator.comparingLong(RunEvent.Confirmed::atNs))
                .anyMatch(done -> done.firstRequest() == 0);
        assertThat(events.safety()).isInstanceOf(SafetyCheck.Unknown.class);
    }

    @Test
    void replicasThatCannotStartFailTheRunWithTheCause() throws Exception {
        start(List.of("-XX:+NoSuchOption"));

        assertThat(awaitEnd().ending()).isEqualTo(RunEvent.Ending.FAILED);
        assertThat(awaitEnd().detail()).contains("cannot start", "NoSuchOption");
    }

    private void start(List<String> jvmOptions) throws IOException {
        start(plan(""), jvmOptions);
    }

    private void start(RunPlan plan, List<String> jvmOptions) throws IOException {
        run = LocalRun.start(
                plan, Fixtures.CATALOG.deploy(plan.experiment()), events, out, jvmOptions, Optional.empty());
    }

    private void end() throws InterruptedException {
        run.interrupt();
        assertThat(awaitEnd().ending()).isEqualTo(RunEvent.Ending.COMPLETED);
        run.close();
    }

    private RunEvent.Ended awaitEnd() throws InterruptedException {
        assertThat(run.awaitEnd(Fixtures.PATIENCE)).isTrue();
        return events.of(RunEvent.Ended.class).getFirst();
    }

    /** Also notes the replica's process and storage, to see that they go. */
    private ProcessHandle replica(int id) throws IOException {
        long pid = Long.parseLong(Fixtures.lastNote(out, id, "started process "));
        ProcessHandle replica = ProcessHandle.current()
                .descendants()
                .filter(process -> process.pid() == pid)
                .findAny()
                .orElseThrow();
        Path folder = Path.of(Fixtures.lastNote(out, id, "storage is in "));
        assertThat(folder).isDirectory();
        processes.add(replica);
        storage.add(folder);
        return replica;
    }
}

package dev.faultline.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.faultline.model.BadInput;
import dev.faultline.model.plan.Effect;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.plan.Target;
import dev.faultline.model.planning.Limits;
import dev.faultline.model.planning.PlanWriter;
import dev.faultline.model.status.MemoryResult;
import dev.faultline.model.status.Summary;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path dir;

    private static List<RunEvent> oneOfEach() {
        var script = new Script();
        script.confirmNs(script.offerNs(-1, true, Long.MIN_VALUE / 2, -129, -128, -128, -1), Long.MAX_VALUE / 2);
        script.offerNs(RunEvent.Offered.NEVER_SENT, false, 0, 127, 255, 1L << 40);
        return script.fault("é\"\n", 1)
                .leader(2, 3, -1)
                .leader(2, 4, 1)
                .add(
                        new RunEvent.StateHashed(1, 2, Long.MIN_VALUE),
                        new RunEvent.Breach(Summary.Check.LOST, null, List.of(1), "lost"),
                        new RunEvent.Distrusted(1, 2, "a"),
                        new RunEvent.GeneratorLost(1),
                        new RunEvent.EvidenceLost(1, 2, "b"),
                        new RunEvent.Usage(1, 2, 3, 4, OptionalLong.empty(), 5, 6),
                        new RunEvent.Traffic(1, 2, "Prepare", 3, 4, 5),
                        new RunEvent.Lied(1, 2, "corrupted", "Prepare", 3),
                        new RunEvent.Timed(1, 2, "message Prepare", 3, List.of(4L)),
                        new RunEvent.Measured(1, 2, "view", Long.MAX_VALUE),
                        new RunEvent.Lifecycle(1, 2, "started", ""),
                        new RunEvent.AssumptionsExceeded(1, "c"),
                        new RunEvent.Warning("d"),
                        new RunEvent.Injected(
                                1, 0, 5, new MemoryResult.Injection(0, "view", "0x10", "00", "01", 80.0, true, null)),
                        new RunEvent.ClientMisled(),
                        new RunEvent.GoalReached(1),
                        new RunEvent.Hosted(1, 2, "e"),
                        new RunEvent.SidecarRestarted(1, 2, "vmi"),
                        new RunEvent.FaultEdited(0, RunEvent.Step.CHANGED, 2),
                        new RunEvent.Placed(1, false, null),
                        new RunEvent.RoundTrip(1, 2, 0, 4, 3, true, 5),
                        new RunEvent.Offered(99, new long[] {1}, 2, false, 15),
                        new RunEvent.Tick(1))
                .end(1, 2)
                .events;
    }

    private List<RunEvent> replay() throws IOException {
        var folder = new ResultFolder(dir);
        List<RunEvent> events = new ArrayList<>();
        try (var file = FileChannel.open(folder.spool())) {
            new Recording(folder, file).events(events::add, _ -> {}).toTheEnd();
        }
        return events;
    }

    /** Writes each event as a block of its own, and returns the file's length before the first and after each. */
    private List<Integer> writeBlocks(List<RunEvent> events) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var writer = new SpoolWriter(Channels.newChannel(bytes));
        writer.begin(RunHeader.of(Script.info()));
        List<Integer> ends = new ArrayList<>(List.of(bytes.size()));
        for (RunEvent event : events) {
            writer.append(event);
            writer.flush();
            ends.add(bytes.size());
        }
        Files.write(dir.resolve("spool"), bytes.toByteArray());
        return ends;
    }

    @Test
    void everyKindOfEventComesBackAsItWas() throws IOException {
        var script = new Script().add(oneOfEach().toArray(RunEvent[]::new));
        script.add(new RunEvent.Warning("longer than a block".repeat(20_000)));
        script.spool(dir);

        assertThat(replay())
                .usingRecursiveComparison()
                .withStrictTypeChecking()
                .isEqualTo(new ArrayList<>(script.events));
        assertThat(RunEvent.class.getPermittedSubclasses())
                .filteredOn(type -> script.events.stream().noneMatch(type::isInstance))
                .containsExactly(RunEvent.Replayable.class);
    }

    @Test
    void cutAtAnyByteItGivesEveryWholeBlock() throws IOException {
        List<Integer> ends = writeBlocks(oneOfEach());
        try (var file = FileChannel.open(dir.resolve("spool"), StandardOpenOption.WRITE)) {
            for (int length = ends.getLast(); length >= ends.getFirst(); length--) {
                file.truncate(length);
                int kept = length;
                assertThat(replay())
                        .as("cut at %d", length)
                        .hasSize((int) ends.stream().filter(end -> end <= kept).count() - 1);
            }
        }
    }

    @Test
    void aDamagedByteEndsItBeforeThatBlock() throws IOException {
        List<Integer> ends = writeBlocks(oneOfEach());
        byte[] whole = Files.readAllBytes(dir.resolve("spool"));
        for (int at = ends.get(4); at < ends.get(5); at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= (byte) 0x81;
            Files.write(dir.resolve("spool"), damaged);
            assertThat(replay()).as("damage at %d", at).hasSize(4);
        }
    }

    @Test
    void theLatestPlanBecomesTheExperimentFile() throws IOException {
        RunPlan latest = Script.info("latest", List.of()).plan();
        new Script()
                .add(new RunEvent.Replayable(Script.info("earlier", List.of()).plan()), new RunEvent.Replayable(latest))
                .spool(dir);

        assertThat(dir.resolve("experiment.yaml")).hasContent(PlanWriter.yaml(latest));
    }

    @Test
    void itWarnsOfAPlanThatIsTooLongToRunAgain() throws IOException {
        var none = Optional.<Duration>empty();
        var crash = new Fault("crash", new Fault.AtOnce(), none, none, none, new Target.All(), new Effect.Crash(false));
        var plan = new RunPlan(Script.info().plan().experiment(), Collections.nCopies(Limits.FAULTS + 1, crash));
        try (Spool spool = Spool.create(dir, Script.info())) {
            spool.record(new RunEvent.Replayable(plan));
        }

        assertThat(Results.finish(dir).warnings()).anyMatch(warning -> warning.contains("cannot run again"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"spool", "summary.json", "notes.txt"})
    void itOverwritesNothing(String name) throws IOException {
        Path file = Files.writeString(dir.resolve(name), "mine");

        assertThatThrownBy(() -> Spool.create(dir, Script.info()))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("already holds " + name);
        assertThat(dir.toFile().list()).containsExactly(name);
        assertThat(file).hasContent("mine");
    }

    @Test
    void aFolderThatCannotBeMadeIsBadInput() throws IOException {
        Path file = Files.createFile(dir.resolve("file"));

        assertThatThrownBy(() -> Spool.create(file, Script.info()))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("is in the way");
    }

    private Spool onAFullDisk() {
        var full = Channels.newChannel(new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException("No space left on device");
            }
        });
        return new Spool(new ResultFolder(dir), full, full, true, null);
    }

    @Test
    void aFailedWriteReachesTheRunOnceAndLetsItEnd() {
        Spool spool = onAFullDisk();
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThatThrownBy(() -> spool.record(new RunEvent.Tick(1)))
                        .isInstanceOf(UncheckedIOException.class)
                        .hasMessageContaining("No space left on device"));
        spool.record(new RunEvent.Ended(1, RunEvent.Ending.FAILED, "disk full"));

        assertThatThrownBy(spool::close).hasMessageContaining("No space left on device");
    }

    @Test
    void aFailedLastWriteIsThrownByClose() {
        Spool spool = onAFullDisk();
        spool.record(new RunEvent.Tick(1));

        assertThatThrownBy(spool::close)
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("No space left on device");
    }

    @Test
    void aDiskThatStandsStillHoldsUpTheRunAndTheResultSaysSo() throws Exception {
        Pipe disk = Pipe.open();
        long[] batch = new long[1 << 17];
        Thread run = Thread.ofPlatform().start(() -> {
            try (var spool = new Spool(new ResultFolder(dir), disk.sink(), disk.sink(), true, null)) {
                IntStream.range(0, 100)
                        .forEach(i -> spool.record(new RunEvent.Offered((long) i << 17, batch, 0, false, 0)));
            }
        });
        await().atMost(PATIENCE)
                .until(() -> Stream.of(run.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("awaitUninterruptibly")));

        writeBlocks(List.of());
        try (OutputStream file = Files.newOutputStream(dir.resolve("spool"), StandardOpenOption.APPEND)) {
            Channels.newInputStream(disk.source()).transferTo(file);
        }

        List<RunEvent> events = replay();
        assertThat(events).filteredOn(RunEvent.Offered.class::isInstance).hasSize(100);
        assertThat(events)
                .filteredOn(RunEvent.Warning.class::isInstance)
                .singleElement()
                .asString()
                .contains("wait for the disk");
    }
}

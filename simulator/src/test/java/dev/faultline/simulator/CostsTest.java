package dev.faultline.simulator;

import static dev.faultline.simulator.Traces.CATALOG;
import static dev.faultline.simulator.Traces.PLAYER;
import static dev.faultline.simulator.Traces.gossip;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.faultline.model.BadInput;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.results.RunEvent;
import dev.faultline.results.RunInfo;
import dev.faultline.results.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CostsTest {
    private static final CostModel SLOW_RUMOURS =
            CostModel.of("gossip", CostModel.Source.TRAINING, Map.of("message Rumour", List.of(50_000_000L)));

    @TempDir
    Path folder;

    private ExperimentPlan naming(String algorithm, Path costs) {
        return Traces.of(algorithm, "none", "simulation: {costs: " + costs + "}")
                .plan()
                .experiment();
    }

    @Test
    void aNodeIsBusyForTheDurationOfEachHandler() {
        Trace free = Traces.of("gossip", "none", "replicas: 6");
        Outcome outcome = PLAYER.run(Trace.of(free.plan(), SLOW_RUMOURS, free.maxSteps()));
        long rumours = outcome.counts().get("message Rumour");

        assertThat(outcome.completionNs().orElseThrow()
                        - PLAYER.run(free).completionNs().orElseThrow())
                .isCloseTo(rumours * 50_000_000L, within(rumours * Costs.COLD_TURN));
    }

    @Test
    void trainingMeasuresEachTypeOfHandler() {
        CostModel costs = CostTraining.measure(PLAYER, List.of(Traces.sequencer("none")));

        assertThat(costs.handlers()).containsOnlyKeys("start", "requests", "message Request", "message Ordered");
        assertThat(costs.handlers().get("requests")).hasSizeGreaterThan(50).isSorted();
        assertThat(costs.name()).matches("default-2\\+training-[0-9a-f]{8}");
    }

    @Test
    void manyDurationsAreThinnedToQuantiles() {
        List<Long> measured =
                LongStream.range(0, 2_000).map(index -> 1_999 - index).boxed().toList();

        assertThat(CostModel.of("gossip", CostModel.Source.RUN, Map.of("start", measured))
                        .handlers()
                        .get("start"))
                .isEqualTo(LongStream.range(0, 200)
                        .map(index -> 10 * index + 5)
                        .boxed()
                        .toList());
    }

    private Path resultWith(RunEvent... events) throws IOException {
        var info = new RunInfo(Traces.sequencer("none").plan(), null, "local", "userspace", Instant.EPOCH, Map.of());
        try (var spool = Spool.create(folder, info)) {
            List.of(events).forEach(spool::record);
        }
        return folder;
    }

    @Test
    void aRealRunsSamplesCountByTheCallsThatTheyStandFor() throws IOException {
        Path result = resultWith(
                new RunEvent.Timed(-1, 0, "requests", 1_000, List.of(9L)),
                new RunEvent.Timed(1, 0, "requests", 90, List.of(20L, 10L)),
                new RunEvent.Timed(2, 1, "requests", 10, List.of(30L, 30L)));

        CostModel costs = CostFile.namedBy(naming("sequencer", result)).orElseThrow();

        assertThat(costs.name()).startsWith("default-2+run-");
        assertThat(costs.handlers().get("requests").stream().collect(groupingBy(identity(), counting())))
                .isEqualTo(Map.of(10L, 90L, 20L, 90L, 30L, 20L));
    }

    @Test
    void aResultThatTimedNothingIsRefused() throws IOException {
        Path result = resultWith();

        assertThatThrownBy(() -> CostFile.namedBy(naming("sequencer", result)))
                .hasMessageContaining("timed no handler");
    }

    @Test
    void aFileServesOnlyItsAlgorithm() throws IOException {
        Path file = folder.resolve("costs.json");
        CostFile.write(file, SLOW_RUMOURS);

        assertThat(CostFile.namedBy(naming("gossip", file))).contains(SLOW_RUMOURS);
        assertThatThrownBy(() -> CostFile.namedBy(naming("sequencer", file)))
                .hasMessageContaining("holds the costs of 'gossip', not of sequencer");
    }

    @ParameterizedTest
    @CsvSource({
        "50000000, -1, needs durations from 0",
        "50000000, null, is not a file of costs",
        "50000000, 0.5, is not a file of costs",
        "TRAINING, GUESS, GUESS",
        "formatVersion, version, format version 1",
        "}, '', is not a file of costs"
    })
    void aDamagedFileIsRefused(String part, String damage, String refusal) throws IOException {
        Path file = folder.resolve("costs.json");
        CostFile.write(file, SLOW_RUMOURS);
        Files.writeString(file, Files.readString(file).replace(part, damage));

        assertThatThrownBy(() -> CostFile.namedBy(naming("gossip", file)))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll(file.toString(), "spec.simulation.costs", refusal);
    }

    @Test
    void aTraceFileKeepsItsCostsBranchesAndFaults() throws IOException {
        Trace trace = Trace.of(
                gossip("none", "{name: lossy, omission: {probability: 1%}}").plan(), SLOW_RUMOURS, 99);
        for (Optional<Trace> normal : List.of(Optional.of(trace.branch(7, -3)), Optional.<Trace>empty())) {
            var written = new TraceFile(trace, -1, normal, 8);
            written.write(folder.resolve("trace"));

            assertThat(TraceFile.read(folder.resolve("trace"), CATALOG)).isEqualTo(written);
        }
    }
}

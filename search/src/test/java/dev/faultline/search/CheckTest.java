package dev.faultline.search;

import static dev.faultline.search.Checks.BENCH;
import static dev.faultline.search.Checks.CATALOG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.model.input.Source;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.plan.Objective;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.status.CheckSummary;
import dev.faultline.simulator.CostModel;
import dev.faultline.simulator.Outcome;
import dev.faultline.simulator.Trace;
import dev.faultline.simulator.TraceFile;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole checks of built-in protocols. */
class CheckTest {
    private static final String RAFT = """
            runs: 60, trainingRuns: 20, explain: 1, bounds: {max: 1500ms}, faults: {kinds: [partition]},
            template: {algorithm: {name: raft, parameters: {leaderTimeout: 200ms}}, replicas: 3, seed: 1,
              workload: {rate: 10}, network: {latency: 2ms, jitter: 1ms}, warmup: 500ms, duration: 6s, drain: 3s}""";

    @TempDir
    Path folder;

    @Test
    void theExampleFindsTheJoinRaceAndRepeatsOnAnyNumberOfCores() throws Exception {
        Path first = folder.resolve("first");
        CheckSummary summary = Checks.run(Checks.example("runs=600"), BENCH, new Cores(4, () -> false), first);

        assertThat(summary.runs()).isEqualTo(600);
        assertThat(summary.bounds().maxMs()).isEqualTo(250);
        assertThat(summary.bounds().q3Ms()).isBetween(summary.bounds().q1Ms(), 50.0);
        assertThat(summary.correlations().getFirst().event()).isEqualTo("timer recovery");
        assertThat(summary.anomalies()).hasSize(3).allSatisfy(anomaly -> {
            assertThat(anomaly.valueMs()).isGreaterThan(10_000);
            assertThat(anomaly.divergence().timeMs()).isLessThan(50);
            assertThat(anomaly.divergence().normalValueMs()).isLessThan(250);
            assertThat(anomaly.divergence().account().getLast()).contains("timer recovery");
            assertTheRunsPartAtTheCriticalEvent(first, anomaly);
            assertThat(rerun(first, anomaly).completionNs()).as("by the bound").isEmpty();
            assertThat(rerun(first, anomaly, "duration=1m").completionNs().orElseThrow() / 1e6)
                    .isEqualTo(anomaly.shrinking().valueMs())
                    .isGreaterThan(10_000);
        });
        assertThat(summary.anomalies().stream().flatMap(anomaly -> anomaly.divergence().account().stream()))
                .anyMatch(sentence ->
                        sentence.matches(".*Join from . comes before HandOver from ., and the node sends nothing.*"));

        Path second = folder.resolve("second");
        CheckPlan again = Checks.example("runs=600", "simulation.costs=" + first.resolve(Check.COSTS_FILE));
        Checks.run(again, BENCH, new Cores(1, () -> false), second);
        for (String file : new String[] {
            CheckSummary.FILE, Check.REPORT_FILE, summary.anomalies().getFirst().reproducer()
        }) {
            assertThat(second.resolve(file)).hasSameBinaryContentAs(first.resolve(file));
        }

        CheckPlan mended = Checks.example("runs=600", "algorithm.parameters.joinRaceFixed=true");
        assertThat(Checks.run(mended, folder.resolve("mended")).passed()).isTrue();
    }

    @Test
    void randomPartitionsFindALeaderThatCannotHearAndShrinkToOneFault() throws Exception {
        CheckSummary summary = Checks.run(Checks.plan(RAFT, "algorithm.parameters.checkQuorum=false"), folder);

        CheckSummary.Anomaly anomaly = summary.anomalies().getFirst();
        assertThat(anomaly.divergence().event()).matches("fault random-\\d starts: partition.*");
        assertTheRunsPartAtTheCriticalEvent(folder, anomaly);
        assertThat(anomaly.shrinking().faults()).singleElement().asString().contains("oneWay: true");
        assertThat(anomaly.shrinking().repeats()).isGreaterThanOrEqualTo(15);
        assertThat(reproducer(folder, anomaly).experiment().objectives())
                .containsExactly(new Objective.LongestStall(Duration.ofMillis(1500)));
        assertThat(rerun(folder, anomaly).longestStallNs().orElseThrow() / 1e6)
                .isEqualTo(anomaly.shrinking().valueMs())
                .isGreaterThan(1500);

        assertThat(Checks.run(Checks.plan(RAFT), folder.resolve("mended")).anomalies())
                .isEmpty();
    }

    private static void assertTheRunsPartAtTheCriticalEvent(Path folder, CheckSummary.Anomaly anomaly) {
        TraceFile file = TraceFile.read(folder.resolve(anomaly.trace()), CATALOG);
        long shared = anomaly.divergence().step() - 1;
        assertThat(file.criticalStep()).isEqualTo(shared + 1);
        assertThat(BENCH.player().run(file.trace()).hash()).isEqualTo(file.hash());
        assertThat(BENCH.player().events(file.normal().orElseThrow(), 1, shared))
                .isEqualTo(BENCH.player().events(file.trace(), 1, shared));
    }

    private static RunPlan reproducer(Path folder, CheckSummary.Anomaly anomaly, String... settings) {
        return Checks.parse(Source.read(folder.resolve(anomaly.reproducer())), settings)
                .plan(new Planner(CATALOG));
    }

    private static Outcome rerun(Path folder, CheckSummary.Anomaly anomaly, String... settings) {
        return BENCH.player().run(Trace.of(reproducer(folder, anomaly, settings), CostModel.BUILT_IN, Long.MAX_VALUE));
    }
}

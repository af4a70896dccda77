package dev.faultline.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.model.BadInput;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.status.CheckProgress;
import dev.faultline.model.status.CheckSummary;
import dev.faultline.model.status.Summary;
import dev.faultline.model.status.Symptom;
import dev.faultline.simulator.CostFile;
import dev.faultline.simulator.CostModel;
import dev.faultline.simulator.Player;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What makes a run an anomaly whatever the bounds, and the ways in which a check ends early. */
class DefectsTest {
    private static final Bench IMPATIENT =
            new Bench(Checks.CATALOG, new Player(Checks.CATALOG, Duration.ofSeconds(2)), Checks.BENCH.repeater());

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "drop,   UNFINISHED, without reaching the goal",
        "loop,   UNFINISHED, 'maxSteps, 200 events'",
        "throw,  THREW,      Baton$Node.onMessage",
        "unsafe, UNSAFE,     no count is negative"
    })
    void aDefectIsFoundAndTracedToItsDraw(String bug, Symptom symptom, String detail) throws Exception {
        CheckSummary summary = Checks.run(plan(bug), out());

        assertThat(summary.exitStatus()).isOne();
        assertThat(summary.safety() == Summary.Safety.VIOLATED).isEqualTo(symptom == Symptom.UNSAFE);
        CheckSummary.Anomaly anomaly = summary.anomalies().getFirst();
        assertThat(anomaly.symptom()).isEqualTo(symptom);
        assertThat(anomaly.valueMs()).isNull();
        assertThat(anomaly.detail()).contains(detail);
        assertThat(anomaly.divergence().step()).as("a node draws as it starts").isBetween(1L, 2L);
        assertThat(out().resolve(Check.REPORT_FILE))
                .content()
                .contains("&lt;script&gt;", "no value")
                .doesNotContain("<script>", "<b>");
    }

    @Test
    void aDefectInATrainingRunBeyondTheSearchCounts() throws Exception {
        assertThat(Checks.run(plan("unsafe", "runs=1"), out()).safety()).isEqualTo(Summary.Safety.VIOLATED);
    }

    @Test
    void aHandlerThatNeverReturnsEndsTheSearchWithItsStack() throws Exception {
        CheckSummary summary = Checks.run(plan("hang"), IMPATIENT, new Cores(1, () -> false), out());

        assertThat(summary.partial()).isTrue();
        assertThat(summary.exitStatus()).isOne();
        assertThat(summary.anomalies()).singleElement().satisfies(anomaly -> {
            assertThat(anomaly.symptom()).isEqualTo(Symptom.HUNG);
            assertThat(anomaly.detail()).contains("Baton$Node.waitForEver");
            assertThat(out().resolve(anomaly.trace())).exists();
        });
    }

    @Test
    void aContinuationThatHangsEndsTheExplaining() throws Exception {
        CheckSummary summary = Checks.run(plan("dropOrHang", "explain=3"), IMPATIENT, new Cores(1, () -> false), out());

        assertThat(summary.runs()).isEqualTo(100);
        assertThat(summary.partial()).isTrue();
        assertThat(summary.warnings()).singleElement().asString().contains("Baton$Node.waitForEver");
        assertThat(summary.anomalies()).hasSize(3).allSatisfy(anomaly -> {
            assertThat(anomaly.symptom()).isEqualTo(Symptom.UNFINISHED);
            assertThat(anomaly.divergence()).isNull();
        });
    }

    @ParameterizedTest
    @CsvSource({"1s, 1s", "10h, 2s"})
    void aSilentRunsReproducerEndsAtTheBoundOrSoonAfterItsLastEvent(String bound, String duration) throws Exception {
        CheckSummary summary = Checks.run(plan("drop", "bounds.max=" + bound), out());

        assertThat(out().resolve(summary.anomalies().getFirst().reproducer()))
                .content()
                .contains("duration: " + duration + "\n");
    }

    @Test
    void aProtocolThatDoesNotRepeatIsNotSearched() {
        Bench real = Bench.of(Checks.CATALOG, Optional.empty());

        assertThatThrownBy(() -> Checks.run(plan("wallClock"), real, new Cores(1, () -> false), out()))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll("baton is not deterministic", "node 1", "Pass[note=at ");
        assertThat(out().resolve(CheckSummary.FILE)).doesNotExist();
    }

    @Test
    void anInterruptedSearchKeepsWhatItFoundAndNeverPasses() throws Exception {
        for (String bug : new String[] {"none", "drop"}) {
            var cancelled = new AtomicBoolean();
            var check = new Check(
                    plan(bug),
                    Checks.BENCH,
                    new Cores(1, cancelled::get),
                    folder,
                    progress -> cancelled.set(
                            progress.stage().compareTo(CheckProgress.Stage.SEARCH) >= 0 && progress.runs() >= 60));

            CheckSummary summary = check.run();

            assertThat(summary.runs()).isEqualTo(60);
            assertThat(summary.partial()).isTrue();
            assertThat(summary.passed()).isFalse();
            assertThat(summary.anomalies()).hasSize(bug.equals("drop") ? 1 : 0);
        }
    }

    @Test
    void aFaultThatComesOnlyAfterTheGoalIsSaidToBeUntested() throws Exception {
        CheckPlan plan = Checks.plan("""
                runs: 4, trainingRuns: 4, bounds: {max: 1s},
                template: {algorithm: {name: baton}, replicas: 3, seed: 1, faultSchedule: two}}}
                ---
                {apiVersion: faultline.dev/v1alpha1, kind: FaultSchedule, metadata: {name: two}, spec: {faults: [
                  {name: early, network: {latency: 2ms, jitter: 1ms}},
                  {name: late, at: 1s, target: {replicas: [0]}, crash: {}}]""", "simulation.costs=" + builtInCosts());

        assertThat(Checks.run(plan, out()).warnings())
                .containsExactly("Every run ended before fault late began, so it was not tested.");
    }

    @Test
    void aBoundThatNoRunMeetsHasNoCriticalEvent() throws Exception {
        CheckSummary summary = Checks.run(plan("none", "bounds.max=1us"), out());

        assertThat(summary.anomalyCount()).isEqualTo(100);
        assertThat(summary.anomalies().getFirst().divergence().step()).isZero();
    }

    private Path out() {
        return folder.resolve("out");
    }

    private Path builtInCosts() throws IOException {
        Path costs = folder.resolve("built-in.json");
        CostFile.write(costs, CostModel.BUILT_IN);
        return costs;
    }

    private CheckPlan plan(String bug, String... settings) throws IOException {
        return Checks.plan(
                """
                runs: 100, maxSteps: 200, explain: 1, bounds: {max: 1s},
                template: {algorithm: {name: baton}, replicas: 3, seed: 1, network: {latency: 2ms, jitter: 1ms}}""",
                Stream.concat(
                                Stream.of("algorithm.parameters.bug=" + bug, "simulation.costs=" + builtInCosts()),
                                Stream.of(settings))
                        .toArray(String[]::new));
    }
}

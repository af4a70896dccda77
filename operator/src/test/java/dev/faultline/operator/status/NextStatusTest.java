package dev.faultline.operator.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.crds.ExperimentStatus;
import dev.faultline.crds.Problem;
import dev.faultline.model.control.RunState;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.operator.Samples;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NextStatusTest {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");
    private static final String ACTIVE = "{name: slow, state: Active, replicas: [0]}";
    private static final Obstacle UNREACHABLE = new Obstacle(Problem.OrchestratorUnreachable, "no answer");
    private static final Obstacle LOST = new Obstacle(Problem.OrchestratorLost, "gone");

    private ExperimentStatus status = ExperimentStatus.NONE;
    private Instant now = START;

    private void observe(Observation observation) {
        status = new NextStatus(status, 1, 1L, now).after(observation);
        now = now.plusSeconds(1);
    }

    private static Observation reported(String state) {
        return new Observation.Reported(
                Samples.read(state, RunState.class), Optional.empty(), Optional.empty(), Optional.empty());
    }

    private static Observation running(String faults, String refusal) {
        return reported("""
                phase: Running
                replicas: 3
                refusal: %s
                progress: {stage: MEASURING, elapsedMs: 2500, leader: 0, throughput: 200, p99Ms: 12.345678, faults: [%s]}
                """.formatted(refusal, faults));
    }

    private static Observation ended(Phase phase, String verdict) {
        return ended(phase, verdict, List.of());
    }

    private static Observation ended(Phase phase, String verdict, List<String> warnings) {
        return reported("""
                phase: %s
                replicas: 3
                progress: {stage: ENDED, throughput: 1, p99Ms: 1, faults: []}
                summary: {durationMs: 10000, throughput: 199.5, latencyMs: {p50: 4}, warnings: %s, %s}
                """.formatted(phase, warnings, verdict));
    }

    private String condition(String type) {
        Condition condition = status.conditions().stream()
                .filter(any -> any.getType().equals(type))
                .findFirst()
                .orElseThrow();
        return condition.getStatus() + " " + condition.getReason();
    }

    @Test
    void theFirstVisitPublishesEveryCondition() {
        observe(new Observation.Blocked(Obstacle.missingSchedule("live")));

        assertThat(status.phase()).isEqualTo(Phase.Pending);
        assertThat(status.message()).contains("'live'", "create it");
        assertThat(Stream.of("Ready", "FaultsApplied", "Complete", "Passed").map(this::condition))
                .containsExactly("False ScheduleNotFound", "False NotStarted", "False NotEnded", "Unknown NotEnded");
    }

    @Test
    void aRunShowsItsFiguresAndOnlyTheFaultsThatAreOn() {
        observe(running(ACTIVE + ", {name: later, state: Scheduled, replicas: []}", "null"));

        assertThat(status.figures()).isEqualTo(new ExperimentStatus.Figures(2L, 200.0, null, 12.346));
        assertThat(status.leader()).isZero();
        assertThat(status.activeFaults()).isEqualTo("slow");
        assertThat(condition("FaultsApplied")).isEqualTo("True Applied");
    }

    @Test
    void aFaultThatWaitsOrFailedIsNotReportedAsApplied() {
        observe(running("{name: a, state: Scheduled, replicas: [], message: waiting for a leader}", "null"));
        assertThat(condition("FaultsApplied")).isEqualTo("False Waiting");

        observe(running("{name: a, state: Failed, replicas: [], message: no such replica}", "null"));
        assertThat(condition("FaultsApplied")).isEqualTo("False FaultFailed");
    }

    @Test
    void aRefusedEditLeavesTheRunReadyAndMovesOnlyItsOwnTransitionTime() {
        observe(running(ACTIVE, "null"));
        observe(running(ACTIVE, "no replica 7"));

        assertThat(status.problem()).isEqualTo("EditRefused");
        assertThat(status.activeFaults()).isEqualTo("slow");
        assertThat(condition("Ready")).isEqualTo("True Running");
        assertThat(status.conditions().stream()
                        .map(Condition::getLastTransitionTime)
                        .map(Instant::parse))
                .containsExactly(START, START.plusSeconds(1), START, START);
    }

    @ParameterizedTest
    @ValueSource(strings = {"DRAINING", "COLLECTING"})
    void aRunIsNotReadyOnceItsLoadHasEnded(String stage) {
        observe(reported("{phase: Running, replicas: 3, progress: {stage: " + stage + ", faults: []}}"));

        assertThat(status.phase()).isEqualTo(Phase.Running);
        assertThat(condition("Ready")).isEqualTo("False Ending");
    }

    @Test
    void aRunGoesOnUnderAnOutdatedDefinitionAndSaysSo() {
        RunState state = ((Observation.Reported) running(ACTIVE, "null")).state();
        Obstacle outdated = Obstacle.outdatedDefinition("Experiment", List.of("spec.seed"));

        observe(new Observation.Reported(state, Optional.empty(), Optional.empty(), Optional.of(outdated)));

        assertThat(status.message()).contains("spec.seed", "kubectl apply");
        assertThat(status.figures()).isNotNull();
        assertThat(condition("Ready")).isEqualTo("True Running");
        assertThat(condition("FaultsApplied")).isEqualTo("Unknown DefinitionOutdated");
    }

    @Test
    void anyNumberOfWarningsLeavesTheStatusSmall() {
        observe(ended(
                Phase.Succeeded,
                "safety: held, passed: true, objectives: []",
                Collections.nCopies(100, "w".repeat(3000))));

        assertThat(Samples.SERIALIZATION.asJson(status)).hasSizeLessThan(50_000);
        assertThat(status.result().warnings().getLast()).contains("80 more");
    }

    @Test
    void anUnreachableRunKeepsItsPhaseAndLosesItsFigures() {
        observe(running(ACTIVE, "null"));
        observe(new Observation.Blocked(UNREACHABLE));

        assertThat(status.phase()).isEqualTo(Phase.Running);
        assertThat(status.accepted()).isTrue();
        assertThat(status.figures()).isNull();
        assertThat(status.leader()).isNull();
        assertThat(condition("Ready")).isEqualTo("Unknown OrchestratorUnreachable");
    }

    @Test
    void aRestartedOrchestratorIsNotReadyAndKeepsItsRun() {
        observe(running(ACTIVE, "null"));
        observe(reported("{phase: Running, message: finishing the result}"));

        assertThat(status.accepted()).isTrue();
        assertThat(condition("Ready")).startsWith("False");
    }

    @Test
    void finalFiguresComeFromTheSummaryAndAMissingOneStaysMissing() {
        observe(running(ACTIVE, "null"));
        observe(ended(Phase.Succeeded, "safety: held, passed: true, objectives: []"));

        assertThat(status.figures()).isEqualTo(new ExperimentStatus.Figures(10L, 199.5, 4.0, null));
        assertThat(status.activeFaults()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Succeeded | safety: held, passed: true, objectives: []                | True Passed
            Succeeded | safety: held, objectives: [{name: p99, limit: 1ms}]       | False ObjectiveMissed
            Succeeded | safety: violated, objectives: [{name: p99, limit: 1ms}]   | False SafetyViolated
            Succeeded | safety: unknown, objectives: []                           | False SafetyUnknown
            Failed    | safety: held, partial: true, objectives: []               | False Partial
            """)
    void everyEndIsCompleteAndPassedGivesTheVerdict(Phase phase, String verdict, String passed) {
        observe(ended(phase, verdict));

        assertThat(status.phase()).isEqualTo(phase);
        assertThat(condition("Complete")).startsWith("True");
        assertThat(condition("Passed")).isEqualTo(passed);
    }

    @Test
    void anEditAfterTheEndMovesOnlyTheGeneration() {
        observe(ended(Phase.Succeeded, "safety: held, passed: true, objectives: []"));

        ExperimentStatus edited = new NextStatus(status, 2, 5L, now).afterTheEnd();

        assertThat(new NextStatus(status, 1, 5L, now).afterTheEnd()).isEqualTo(status);
        assertThat(edited.conditions())
                .extracting(Condition::getObservedGeneration)
                .containsOnly(2L);
        assertThat(edited)
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*observedGeneration")
                .isEqualTo(status);
    }

    @Test
    void aStoredStatusIsNotWrittenAgain() {
        List<Observation> observations = List.of(
                new Observation.Preparing("waiting"),
                new Observation.Blocked(UNREACHABLE),
                new Observation.Abandoned(LOST),
                reported("{phase: Pending, refusal: too few replicas}"),
                reported("{phase: Starting, replicas: 3, progress: {stage: STARTING, faults: []}}"),
                reported("{phase: Failed, replicas: 3, message: disk full}"),
                running("", "null"),
                running(ACTIVE, "no replica 7"));
        for (int seed = 0; seed < 100; seed++) {
            var random = new SplittableRandom(seed);
            status = ExperimentStatus.NONE;
            for (int step = 0; step < 6 && !status.ended(); step++) {
                Observation observation = observations.get(random.nextInt(observations.size()));
                observe(observation);
                ExperimentStatus stored = Samples.read(Samples.SERIALIZATION.asJson(status), ExperimentStatus.class);
                status = stored;
                observe(observation);
                assertThat(status).as("seed %d", seed).isEqualTo(stored);
            }
        }
    }
}

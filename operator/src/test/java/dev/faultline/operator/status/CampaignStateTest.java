package dev.faultline.operator.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.crds.Campaign;
import dev.faultline.crds.CampaignStatus;
import dev.faultline.crds.Experiment;
import dev.faultline.crds.ExperimentStatus;
import dev.faultline.model.control.EndedRun;
import dev.faultline.model.control.RunLabels;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.model.input.CampaignSnapshot;
import dev.faultline.model.plan.Trial;
import dev.faultline.model.spec.FaultScheduleSpec;
import dev.faultline.model.status.RunVerdict;
import dev.faultline.operator.Samples;
import dev.faultline.operator.desired.CampaignRuns;
import dev.faultline.operator.desired.RunIdentity;
import dev.faultline.operator.desired.RunStorage;
import dev.faultline.operator.desired.TypedNulls;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CampaignStateTest {
    private static final String PASSED =
            "phase: Succeeded, observedScheduleGeneration: 1, result: {passed: true, safety: held}";
    private static final String MISSED = PASSED.replace("true", "false");
    private static final String NO_NODE = "phase: Pending, problem: Unschedulable, message: no node fits";

    private final Map<String, Experiment> experiments = new HashMap<>();
    private CampaignStatus status = CampaignStatus.NONE;
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private Campaign campaign;
    private CampaignStatus.Snapshot snapshot;
    private CampaignRuns runs;

    private void start(String fields) {
        campaign = Samples.read("""
                apiVersion: faultline.dev/v1alpha1
                kind: Campaign
                metadata: {name: %s, namespace: lab, generation: 1, uid: 0123abcd-0000-4000-8000-000000000000}
                spec: {template: {algorithm: {name: raft}, duration: 1s, faultSchedule: calm}, %s}
                """.formatted("a.long-name-".repeat(20) + "end", fields), Campaign.class);
        snapshot = new CampaignStatus.Snapshot(
                5,
                CampaignSnapshot.write("study", campaign.getSpec(), Map.of("calm", new FaultScheduleSpec(List.of()))),
                "image",
                "seal");
        runs = new CampaignRuns(campaign, snapshot);
        visit();
    }

    /** Each starts from the status as it was stored, like a new operator's. Returns the runs that are due. */
    private List<String> visit() {
        var next = new NextCampaignStatus(status, 1, now);
        var before = new CampaignState(runs.course(), status.runs(), experiments);
        CampaignState state = before.with(before.newlyEnded(next.hasLostPatience()));
        CampaignStatus written = next.of(snapshot, state, false);
        status = Samples.read(Samples.SERIALIZATION.asJson(written), CampaignStatus.class);
        assertThat(status).as("read back").isEqualTo(written);
        state.due().forEach(trial -> experiments.computeIfAbsent(trial.name(), _ -> create(trial)));
        return state.due().stream().map(Trial::name).toList();
    }

    private Experiment create(Trial trial) {
        var experiment = (Experiment) runs.resources(trial).getLast();
        experiment.getMetadata().setUid(UUID.randomUUID().toString());
        experiment.getMetadata().setGeneration(1L);
        return experiment;
    }

    private List<String> report(String run, String fields) {
        experiments.get(run).setStatus(Samples.read("{" + fields + "}", ExperimentStatus.class));
        return visit();
    }

    @Test
    void everyCombinationRunsOnceBeforeAnyRunsAgainAndAFailureStopsNothing() {
        start("matrix: {replicas: [3, 5]}, repetitions: 2, parallelism: 2");

        assertThat(visit()).containsExactly("1-r0", "2-r0");
        assertThat(report("2-r0", MISSED)).containsExactly("1-r0", "1-r1");
        assertThat(report("1-r1", PASSED)).containsExactly("1-r0", "2-r1");
        experiments.remove("2-r0");
        assertThat(report("2-r1", PASSED)).as("a run that has ended is final").containsExactly("1-r0");
        assertThat(report("1-r0", PASSED)).isEmpty();

        assertThat(status.phase()).isEqualTo(Phase.Succeeded);
        assertThat(status.message()).startsWith("1 of 4 did not pass");
        assertThat(experiments.get("2-r1").getSpec().seed()).isEqualTo(6);
        assertThat(CampaignRuns.byFolder(new RunIdentity(campaign), experiments.values()))
                .isEqualTo(experiments);
        assertThat(experiments.get("2-r1").getMetadata().getName())
                .hasSizeLessThan(64)
                .endsWith("-0123a-2-r1");
    }

    @Test
    void aSearchClosesInOnTheHighestRateThatPasses() {
        start("capacity: {p99: 50ms}, repetitions: 1");

        for (List<String> due = visit(); !due.isEmpty(); ) {
            double rate = experiments.get(due.getFirst()).getSpec().workload().rate();
            assertThat(experiments.get(due.getFirst()).getSpec().objectives().p99())
                    .isEqualTo("50ms");
            due = report(due.getFirst(), rate <= 300 ? PASSED : MISSED);
        }

        assertThat(status.runs())
                .extracting(EndedRun::name)
                .containsExactly(
                        "1-r0-at-100",
                        "1-r0-at-200",
                        "1-r0-at-400",
                        "1-r0-at-283",
                        "1-r0-at-336",
                        "1-r0-at-308",
                        "1-r0-at-295");
        assertThat(List.of(status.total(), status.finished(), status.failed())).containsExactly(1, 1, 0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Violated | phase: Succeeded, observedScheduleGeneration: 1, result: {passed: false, safety: violated}
            Broken   | phase: Succeeded, observedScheduleGeneration: 1, result: {passed: false, safety: unknown}
            Broken   | phase: Failed, observedScheduleGeneration: 1, result: {passed: false, safety: held}
            Lost     | phase: Failed, problem: OrchestratorLost
            Lost     | phase: Pending, problem: InvalidSpec
            Lost     | phase: Succeeded, observedScheduleGeneration: 2, result: {passed: true, safety: held}
            Lost     | phase: Succeeded, result: {passed: true, safety: held}
            """)
    void aRunThatSaysNothingOfItsRateEndsASearchAsFailed(RunVerdict verdict, String fields) {
        start("capacity: {p99: 50ms}, repetitions: 1");
        report("1-r0-at-100", PASSED);

        assertThat(report("1-r0-at-200", fields)).isEmpty();
        assertThat(status.runs().getLast().verdict()).isEqualTo(verdict);
        assertThat(status.failed()).isOne();
    }

    @Test
    void aCopyOfARunUnderAnotherNameHasAResultOfItsOwn() {
        start("capacity: {p99: 50ms}");
        Experiment run = experiments.get("1-r0-at-100");
        assertThat(volumeLabels(run)).containsEntry(RunLabels.CAMPAIGN, new RunIdentity(campaign).id());

        run.getMetadata().setName("once-more");

        assertThat(volumeLabels(run)).doesNotContainKey(RunLabels.CAMPAIGN);
    }

    private static Map<String, String> volumeLabels(Experiment run) {
        return RunStorage.volume(new RunIdentity(run), Samples.DEFAULTS)
                .getMetadata()
                .getLabels();
    }

    @Test
    void anEditedRunDoesNotStandForItsCombination() {
        start("repetitions: 1");
        experiments.get("1-r0").getMetadata().setGeneration(2L);

        report("1-r0", PASSED);

        assertThat(status.runs().getFirst().verdict()).isEqualTo(RunVerdict.Lost);
    }

    @Test
    void aRunThatCannotStartIsGivenUpOnlyAfterWaitingAlone() {
        start("repetitions: 2, parallelism: 2");
        report("1-r1", NO_NODE);
        CampaignStatus waiting = status;
        assertThat(waiting.message()).isEqualTo("run 1-r1: no node fits");

        now = now.plus(Duration.ofHours(1));
        visit();
        assertThat(status).as("nothing to write").isEqualTo(waiting);
        report("1-r0", PASSED);
        now = now.plus(Duration.ofMinutes(9));
        assertThat(visit()).containsExactly("1-r1");
        now = now.plus(Duration.ofMinutes(2));

        assertThat(visit()).isEmpty();
        assertThat(status.runs().getLast()).isEqualTo(EndedRuns.lost("1-r1", "it did not start: no node fits"));
    }

    @ParameterizedTest
    @CsvSource({"3, true", "5, false"})
    void theNullsThatKubectlDroppedReturnUnlessTheCasesHaveChangedSince(int replicas, boolean isRestored) {
        start("cases: [{replicas: %d}]".formatted(replicas));
        campaign.getMetadata()
                .getAnnotations()
                .put(
                        "kubectl.kubernetes.io/last-applied-configuration",
                        "{\"spec\": {\"cases\": [{\"faultSchedule\": null, \"replicas\": 3}]}}");

        Map<String, Object> restored = TypedNulls.restoredIn(campaign).cases().getFirst();

        assertThat(restored.containsKey("faultSchedule")).isEqualTo(isRestored);
        assertThat(restored).containsEntry("replicas", replicas);
    }
}

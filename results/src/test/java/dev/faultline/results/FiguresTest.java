package dev.faultline.results;

import static dev.faultline.results.Script.MS;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.model.plan.Objective;
import dev.faultline.model.status.Summary;
import dev.faultline.model.status.Summary.FaultResult;
import dev.faultline.model.status.Summary.ObjectiveResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FiguresTest {
    private static final Objective[] GENEROUS = {
        new Objective.P50(ofSeconds(9)), new Objective.P99(ofSeconds(9)), new Objective.LongestStall(ofSeconds(9)),
        new Objective.Recovery(ofSeconds(9)), new Objective.LeaderChanges(9), new Objective.Throughput(0)
    };

    @TempDir
    Path dir;

    @Test
    void aLeaderThatGoesSilentCostsAStallAndARecovery() throws IOException {
        Summary summary = new Script(GENEROUS)
                .leader(-900, 0, 0)
                .steady(-500, 1000)
                .fault("silence", 995)
                .leader(2020, 1, 1)
                .request(1000, 2035)
                .steady(2040, 3000)
                .end(3000, 3000)
                .figures(dir);

        assertThat(summary.requests()).isEqualTo(new Summary.RequestCounts(197, 197, 0));
        assertThat(summary.longestStallMs()).isEqualTo(1035);
        assertThat(summary.faults())
                .containsExactly(new FaultResult(
                        "silence", "omission", List.of(0), 995, 995.0, null, null, 1035.0, 1040.0, null, null));
        assertThat(summary.timeline())
                .containsExactly(
                        new Summary.Second(0, 100, 100, 2.0, 2.0, 0),
                        new Summary.Second(1, 1, 0, 1035.0, 1035.0, 0),
                        new Summary.Second(2, 96, 97, 2.0, 2.0, 1));
        assertThat(summary.objectives())
                .containsExactly(
                        new ObjectiveResult("p50", "9s", "2ms", true),
                        new ObjectiveResult("p99", "9s", "2ms", true),
                        new ObjectiveResult("longestStall", "9s", "1.035s", true),
                        new ObjectiveResult("recovery", "9s", "1.04s", true),
                        new ObjectiveResult("leaderChanges", "9", "1", true),
                        new ObjectiveResult("throughput", "0", "65.67", true));
        assertThat(summary.warnings()).isEmpty();
        assertThat(summary.exitStatus()).isZero();
    }

    @Test
    void aPercentileIsNullOnlyIfItLandsOnAnUnconfirmedRequest() throws IOException {
        var script = new Script(new Objective.P99(ofMillis(2))).steady(0, 990);
        script.offer(990);
        Summary summary = script.end(1000, 4000).figures(dir);

        assertThat(summary.latencyMs()).isEqualTo(new Summary.Latency(null, 2.0, 2.0, null, null));
        assertThat(summary.longestStallMs()).isEqualTo(3010);
        assertThat(summary.passed()).isTrue();
        assertThat(summary.warnings()).singleElement().asString().startsWith("1 of 100 requests were never confirmed");
    }

    @Test
    void aStallThatNeverEndsHasNoRecoveryAndMissesItsObjective() throws IOException {
        var script = new Script(new Objective.Recovery(ofSeconds(60)), new Objective.P99(ofSeconds(60)))
                .steady(0, 500)
                .fault("split", 500);
        script.offer(500, 600, 700);
        Summary summary = script.end(1000, 11_000).figures(dir);

        assertThat(summary.faults().getFirst().stallMs()).isEqualTo(10_500);
        assertThat(summary.faults().getFirst().recoveryMs()).isNull();
        assertThat(summary.objectives())
                .containsExactly(
                        new ObjectiveResult("recovery", "1m", null, false),
                        new ObjectiveResult("p99", "1m", null, false));
        assertThat(summary.exitStatus()).isEqualTo(1);
    }

    @Test
    void noSamplesIsNeverAPass() throws IOException {
        Summary summary = new Script(GENEROUS)
                .leader(-1, 0, 0)
                .steady(-100, -10)
                .fault("idle", 5)
                .end(2000, 2000)
                .figures(dir);

        assertThat(summary.objectives())
                .hasSize(6)
                .allMatch(objective -> !objective.met() && objective.value() == null);
        assertThat(summary.latencyMs()).isEqualTo(new Summary.Latency(null, null, null, null, null));
        assertThat(summary.longestStallMs()).isNull();
        assertThat(summary.warnings()).singleElement().asString().startsWith("No request was offered");
    }

    @Test
    void objectivesOnFaultsAndLeadersAreMissedIfThereWereNone() throws IOException {
        Summary summary = new Script(GENEROUS).steady(0, 1000).end(1000, 1000).figures(dir);

        assertThat(summary.objectives())
                .filteredOn(objective -> !objective.met())
                .extracting(ObjectiveResult::name)
                .containsExactly("recovery", "leaderChanges");
    }

    @Test
    void aRunThatEndsInItsWarmUpHasNoFiguresAndNoVerdict() throws IOException {
        var script = new Script().leader(-900, 0, 0).steady(-900, -500);
        script.offer(-500);
        Summary summary = script.end(-400, -300).figures(dir);

        assertThat(Arrays.asList(summary.throughput(), summary.longestStallMs(), summary.leaderChanges()))
                .containsOnlyNulls();
        assertThat(summary.timeline()).isEmpty();
        assertThat(summary.passed()).isFalse();
        assertThat(summary.exitStatus()).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource(names = {"INTERRUPTED", "FAILED"})
    void aRunThatIsCutShortHasFiguresButNoVerdict(RunEvent.Ending ending) throws IOException {
        Summary summary = new Script()
                .steady(0, 1500)
                .add(new RunEvent.LoadEnded(1500 * MS), new RunEvent.Ended(1500 * MS, ending, "why"))
                .figures(dir);

        assertThat(summary.throughput()).isEqualTo(100);
        assertThat(summary.ending().name()).isEqualTo(ending.name());
        assertThat(summary.passed()).isFalse();
        assertThat(summary.exitStatus()).isEqualTo(3);
    }

    @Test
    void throughputCountsTheConfirmationsInsideTheDurationWheneverTheyWereDue() throws IOException {
        Summary summary = new Script()
                .request(-20, -10)
                .request(-5, 5)
                .request(10, 20)
                .request(30, 499)
                .request(499, 500)
                .end(500, 500)
                .figures(dir);

        assertThat(summary.throughput()).isEqualTo(6);
    }

    @Test
    void idleTimeIsNoStall() throws IOException {
        assertThat(new Script()
                        .request(0, 3)
                        .request(5000, 5004)
                        .end(9000, 9000)
                        .figures(dir)
                        .longestStallMs())
                .isEqualTo(4);
    }

    @Test
    void aClosedLoopThatIsStuckSinceTheWarmUpStallsFromTimeZero() throws IOException {
        assertThat(new Script()
                        .request(-700, 4000)
                        .steady(4000, 5000)
                        .end(5000, 5000)
                        .figures(dir)
                        .longestStallMs())
                .isEqualTo(4000);
    }

    @Test
    void aLastingFaultIsNotChargedWithTheStallOfALaterOne() throws IOException {
        Summary summary = new Script(new Objective.Recovery(ofSeconds(5)))
                .fault("first", 1000)
                .request(1000, 2000)
                .fault("second", 9000)
                .request(8998, 12_000)
                .end(13_000, 13_000)
                .figures(dir);

        assertThat(summary.faults()).extracting(FaultResult::recoveryMs).containsExactly(1000.0, 3000.0);
        assertThat(summary.objectives()).containsExactly(new ObjectiveResult("recovery", "5s", "3s", true));
    }

    @Test
    void aFaultKeepsItsStallAlthoughRepliesInFlightOutlastTheStartOfTheNext() throws IOException {
        var script = new Script();
        RunEvent.Offered inFlight = script.offer(950);
        RunEvent.Offered held = script.fault("crash", 1000).offer(1010);
        Summary summary = script.fault("harmless", 1050)
                .confirm(inFlight, 1075)
                .confirm(held, 2300)
                .end(3000, 3000)
                .figures(dir);

        assertThat(summary.faults().getFirst().recoveryMs()).isEqualTo(1300);
    }

    @Test
    void aFaultThatHoldsUpNoRequestNeedsNoRecovery() throws IOException {
        Summary summary = new Script(new Objective.Recovery(ofSeconds(1)))
                .request(0, 2)
                .fault("blip", 100)
                .lift(200)
                .request(500, 502)
                .end(1000, 1000)
                .figures(dir);

        assertThat(summary.objectives()).containsExactly(new ObjectiveResult("recovery", "1s", "0s", true));
    }

    @Test
    void aShortFaultOwnsTheStallThatBeginsAfterItIsLiftedButNoLaterOne() throws IOException {
        var script = new Script();
        RunEvent.Offered inFlight = script.offer(900);
        RunEvent.Offered held = script.fault("blip", 1000).offer(1050);
        Summary summary = script.lift(1100)
                .confirm(inFlight, 1300)
                .confirm(held, 2500)
                .request(5000, 9000)
                .end(9000, 9000)
                .figures(dir);

        assertThat(summary.faults().getFirst().stallMs()).isEqualTo(1200);
        assertThat(summary.faults().getFirst().recoveryMs()).isEqualTo(1500);
    }

    @Test
    void onlyAnotherLeaderAfterTimeZeroIsALeaderChange() throws IOException {
        Summary summary = new Script()
                .leader(-900, 0, 0)
                .leader(-500, 1, 1)
                .leader(900, 1, -1)
                .leader(1100, 4, 1)
                .leader(2100, 4, -1)
                .leader(2200, 5, 2)
                .leader(3600, 6, 0)
                .end(3500, 3500)
                .figures(dir);

        assertThat(summary.leaderChanges()).isEqualTo(1);
        assertThat(summary.timeline()).extracting(Summary.Second::leader).containsExactly(null, 1, 2, 2);
    }

    @Test
    void anObjectiveIsJudgedOnTheExactValueAndNeverRoundedToTheOtherSide() {
        Limit limit = Limit.of(new Objective.P99(ofSeconds(1)));
        Limit floor = Limit.of(new Objective.Throughput(500));

        assertThat(limit.judge(1_000_000_000L)).isEqualTo(new ObjectiveResult("p99", "1s", "1s", true));
        assertThat(limit.judge(1_000_000_001L)).isEqualTo(new ObjectiveResult("p99", "1s", "1.000000001s", false));
        assertThat(floor.judge(500.0)).isEqualTo(new ObjectiveResult("throughput", "500", "500", true));
        assertThat(floor.judge(499.98)).isEqualTo(new ObjectiveResult("throughput", "500", "499.98", false));
    }

    @Test
    void suspectFiguresComeWithWarnings() throws IOException {
        var script = new Script(new Objective.Recovery(ofSeconds(1)))
                .fault("harmless", 0)
                .steady(0, 2000)
                .request(2000, 2005);
        script.confirm(script.offerNs(2150 * MS, false, 2100 * MS, 2110 * MS, 2120 * MS, 2145 * MS), 2151)
                .lift(2050);
        script.confirm(script.offerNs(2900 * MS, true, 2200 * MS), 2901);
        script.offerNs(RunEvent.Offered.NEVER_SENT, true, 2950 * MS);
        script.step(script.fire("tardy", 2700), RunEvent.Step.APPLIED, 2950).fire("unheard", 2990);
        script.add(
                new RunEvent.AssumptionsExceeded(1000 * MS, "2 replicas are faulty"),
                new RunEvent.Lifecycle(1100 * MS, 1, "killed", "by a fault"),
                new RunEvent.Lifecycle(1200 * MS, 2, "exited", "status 137, after printing:\nfirst line\nlast line"),
                new RunEvent.Distrusted(1300 * MS, 0, "it was wiped"),
                new RunEvent.Warning("A link overflowed."),
                new RunEvent.Warning("A link overflowed."));
        Summary summary = script.end(3000, 3000).figures(dir);

        assertThat(summary.assumptionsExceeded()).isTrue();
        assertThat(summary.warnings())
                .satisfiesExactly(
                        text -> assertThat(text).startsWith("1 of 207 requests were never confirmed"),
                        text -> assertThat(text)
                                .contains("fell behind: it sent 3 of 207 requests over 10ms late, by up to 50ms"),
                        text -> assertThat(text).contains("2 of 207 requests had to wait", "1 of them never were"),
                        text -> assertThat(text).contains("At 1s", "2 replicas are faulty."),
                        text -> assertThat(text)
                                .endsWith(
                                        "replica 2 exited, which no fault asked for: status 137, after printing: first line."),
                        text -> assertThat(text).contains("leaves out replica 0: it was wiped."),
                        text -> assertThat(text).contains("tardy was applied 250ms later"),
                        text -> assertThat(text).contains("unheard fired, but"),
                        text -> assertThat(text).contains("harmless lasted only 5ms and ended 2.005s after"),
                        text -> assertThat(text).isEqualTo("A link overflowed."));
    }

    @ParameterizedTest
    @ValueSource(ints = {201, 5000})
    void onePauseOfTheGeneratorIsNamedIfItMayBeTheLongestStall(long stallMs) throws IOException {
        var script = new Script().steady(0, 3000);
        script.confirm(script.offerNs(3200 * MS, false, 3000 * MS), 3201).request(4000, 4000 + stallMs);

        assertThat(script.end(9000, 9000).figures(dir).warnings())
                .hasSize(stallMs == 201 ? 1 : 0)
                .allMatch(text -> text.contains("fell behind"));
    }

    @Test
    void aRecordingThatContradictsItselfGivesNoFigures() {
        var twice = new Script();
        RunEvent.Offered offered = twice.offer(1);
        twice.confirm(offered, 2).confirm(offered, 3);

        assertThatThrownBy(() -> twice.figures(dir)).hasMessageContaining("is not in flight");
        assertThatThrownBy(() -> new Script().request(5, 4).figures(dir)).hasMessageContaining("before it was due");
        assertThatThrownBy(() -> new Script().request(1, 9).request(2, 8).figures(dir))
                .hasMessageContaining("runs backwards");
    }
}

package dev.faultline.model.input;

import static dev.faultline.model.FakeRules.PLANNER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.model.BadInput;
import dev.faultline.model.FakeRules;
import dev.faultline.model.Samples;
import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.plan.CampaignPlan.Combination;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CampaignInputTest {
    /** The fields begin on line 6. */
    private static String file(String... fields) {
        return """
                apiVersion: faultline.dev/v1alpha1
                kind: Campaign
                metadata: {name: study}
                spec:
                  template: {algorithm: {name: minbft}, duration: 20s, faultSchedule: trouble, network: {jitter: 1ms}}
                  %s
                """.formatted(String.join("\n  ", fields)) + Samples.FILE.substring(Samples.FILE.indexOf("---"));
    }

    private static CampaignPlan plan(String file, String... settings) {
        return Samples.parse(file, settings).onlyCampaign().orElseThrow().plan(PLANNER);
    }

    private static List<String> labels(CampaignPlan plan) {
        return plan.combinations().stream()
                .map(each -> CampaignPlan.label(each.parameters()))
                .toList();
    }

    @Test
    void crossesEachCaseWithTheMatrix() {
        CampaignPlan plan =
                plan(file("cases: [{algorithm.name: pbft, replicas: 7}, {}]", "matrix: {faults.silence.at: [1s, 2s]}"));

        assertThat(labels(plan))
                .containsExactly(
                        "algorithm.name=pbft, replicas=7, faults.silence.at=1s",
                        "algorithm.name=pbft, replicas=7, faults.silence.at=2s",
                        "faults.silence.at=1s",
                        "faults.silence.at=2s");
        assertThat(plan.combinations())
                .extracting(each -> each.first().experiment().replicas())
                .containsExactly(7, 7, 3, 3);
        assertThat(plan.combinations().get(3).first().faults().getFirst().start())
                .isEqualTo(new Fault.At(Duration.ofSeconds(2)));
        assertThat(plan.course().runs()).isEqualTo(12);
        assertThat(plan.course().parallelism()).isOne();
    }

    @Test
    void aValueReplacesItsPathWholeAndShorterPathsGoFirst() {
        RunPlan varied = plan(file("matrix: {network.loss: [1%], network: [{latency: 3ms}]}"))
                .combinations()
                .getFirst()
                .first();

        assertThat(varied.experiment().network())
                .isEqualTo(Samples.plan(Samples.FILE, "network={latency: 3ms, loss: 1%}")
                        .experiment()
                        .network());
    }

    @Test
    void aNullRemovesTheField() {
        CampaignPlan plan = plan(file("matrix: {faultSchedule: [null, trouble]}"));

        assertThat(labels(plan)).containsExactly("faultSchedule=null", "faultSchedule=trouble");
        assertThat(plan.combinations())
                .extracting(each -> each.first().faults().size())
                .containsExactly(0, 1);
    }

    @Test
    void allCombinationsShareOneDrawnSeedAndEachRepetitionAddsItsNumber() {
        var planner = new Planner(new FakeRules(), new AtomicLong(70)::getAndIncrement);
        CampaignPlan plan = Samples.parse(file("cases: [{replicas: 3}, {replicas: 5}, {seed: 9}]"))
                .onlyCampaign()
                .orElseThrow()
                .plan(planner);

        assertThat(plan.combinations())
                .extracting(each -> each.repetition(2).experiment().seed())
                .containsExactly(72L, 72L, 11L);
        Combination last = plan.combinations().getLast();
        assertThat(last.repetition(0)).isEqualTo(last.first());
    }

    @Test
    void aSettingPinsAVariedPathAndShowsWhereItChangesAVariedValue() {
        CampaignPlan plan = plan(
                file("cases: [{seed: 1}, {seed: 2}]", "matrix: {replicas: [3, 5], network: [{latency: 3ms}]}"),
                "replicas=7",
                "seed=4",
                "network.latency=9ms",
                "duration=1s",
                "repetitions=2");

        assertThat(labels(plan)).containsExactly("replicas=7, network={latency: 3ms}, seed=4, network.latency=9ms");
        assertThat(plan.combinations().getFirst().first().experiment().duration())
                .contains(Duration.ofSeconds(1));
        assertThat(plan.course().runs()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            matrix: {algorithm.name: [minbft, pbtf]} | demo.yaml:6: spec.template.algorithm.name: unknown algorithm 'pbtf' | (with algorithm.name=pbtf)
            matrix: {workload.rat: [1]} | demo.yaml:6: spec.template.workload.rat: unknown field | did you mean 'rate'
            matrix: {algorithm.name: [pbft, dag]} | spec.faults[0].target | (with algorithm.name=dag)
            matrix: {faults.silenc.at: [1s]} | demo.yaml:6: unknown fault 'silenc' | did you mean 'silence'
            matrix: {duration: [null]} | spec.template.duration: missing | must end
            matrix: {replicas: 3} | spec.matrix.replicas: expected a list | put it in [ ]
            matrix: {workload: {rate: [1]}} | spec.matrix.workload: expected a list | with dots
            matrix: {replicas: []} | spec.matrix.replicas: is empty | nothing would run
            matrix: {template.replicas: [3]} | demo.yaml:6 | leave out 'template.'
            cases: [3] | spec.cases[0]: expected a mapping | write it like
            repetitions: 0 | spec.repetitions: 0 is out of range | give 1 to
            parallelism: many | spec.parallelism: 'many' is not a number | write digits
            repetition: 2 | spec.repetition: unknown field | did you mean 'repetitions'
            capacity: {} | demo.yaml:6: spec.capacity: has no limit | {p99: 100ms}
            capacity: {p90: 1s} | demo.yaml:6: spec.capacity.p90: unknown field | did you mean
            capacity: {p99: 100} | demo.yaml:6 | 100 has no unit
            """)
    void refusesBeforeAnythingRuns(String field, String cause, String mend) {
        assertThatThrownBy(() -> plan(file(field))).isInstanceOf(BadInput.class).hasMessageContainingAll(cause, mend);
    }

    @Test
    void refusesWhatIsAmbiguousOrTooLarge() {
        assertThatThrownBy(() -> plan(file("capacity: {p99: 1s}", "matrix: {workload: [{concurrency: 3}]}")))
                .hasMessageContaining("the search for capacity sets the rate");
        assertThatThrownBy(() -> plan(file("cases: [{replicas: 3}]", "matrix: {replicas: [5]}")))
                .hasMessageContaining("'replicas' is in the matrix too");
        assertThatThrownBy(() -> plan(file() + "---\n" + Samples.FILE.substring(0, Samples.FILE.indexOf("---"))))
                .hasMessageContaining("one Campaign or one Experiment");
        String axes = IntStream.range(0, 80).mapToObj(i -> "p" + i + ": [1, 2]").collect(Collectors.joining(", "));
        assertThatThrownBy(() -> plan(file("matrix: {" + axes + "}"))).hasMessageContaining("more than 10000 runs");
    }
}

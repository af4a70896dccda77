package dev.faultline.model.input;

import static dev.faultline.model.FakeRules.PLANNER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.model.Samples;
import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.plan.Repetition;
import dev.faultline.model.plan.Trial;
import dev.faultline.model.status.RunVerdict;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CampaignSnapshotTest {
    private static final List<String> FIELDS = List.of(
            "matrix: {workload.rate: [0.75, 12345678e-1], faults.silence.duration: [2s, null]}",
            "cases: [{}, {network: {latency: 1ms}, seed: 7}, {network.jitter: null, replicas: 5}]",
            "capacity: {p99: 100ms}");

    private static final List<String> SETTINGS = List.of(
            "workload={rate: 30, arrivals: constant}",
            "workload.rate=20",
            "network.latency=3ms",
            "replicas=7",
            "seed=99",
            "objectives.p99=1s",
            "faults.silence.at=1s",
            "faults.silence.target={count: 1}",
            "faults.silence.duration=5s");

    private static CampaignInput campaign(List<String> fields, List<String> settings) {
        String file = """
                apiVersion: faultline.dev/v1alpha1
                kind: Campaign
                metadata: {name: study}
                spec:
                  template: {algorithm: {name: minbft}, duration: 20s, faultSchedule: trouble, network: {jitter: 1ms}}
                  %s
                """.formatted(String.join("\n  ", fields)) + Samples.FILE.substring(Samples.FILE.indexOf("---"));
        return Samples.parse(file, settings.toArray(String[]::new))
                .onlyCampaign()
                .orElseThrow();
    }

    private static String snapshot(CampaignInput campaign) {
        return CampaignSnapshot.write(campaign.name(), campaign.spec(), campaign.scheduleSpecs());
    }

    @Test
    void aClusterRunsExactlyWhatThisMachineWould() {
        for (int seed = 0; seed < 25; seed++) {
            var random = new Random(seed * 7919L);
            List<String> fields =
                    FIELDS.stream().filter(_ -> random.nextInt(3) > 0).toList();
            List<String> settings =
                    SETTINGS.stream().filter(_ -> random.nextInt(3) == 0).toList();
            CampaignInput typed = campaign(fields, settings);
            CampaignPlan local = typed.plan(PLANNER, 42);

            CampaignInput stored = CampaignSnapshot.read(snapshot(typed));

            assertThat(stored.course()).as("%s %s", fields, settings).isEqualTo(local.course());
            for (Repetition repetition : local.course().inOrder()) {
                Trial trial = repetition
                        .after(RunVerdict.Passed)
                        .next()
                        .or(repetition::next)
                        .orElseThrow();
                assertThat(stored.experiment(trial, 42).plan(PLANNER))
                        .as("%s of %s %s", trial, fields, settings)
                        .isEqualTo(local.combinations().get(trial.group()).run(trial));
            }
        }
    }

    @Test
    void moreThanAClusterTakesIsRefused() {
        snapshot(campaign(List.of("repetitions: 1000"), List.of()));

        assertThatThrownBy(() -> snapshot(campaign(List.of("repetitions: 1001"), List.of())))
                .hasMessageContaining("more than 1000 runs");
        assertThatThrownBy(() -> snapshot(campaign(List.of("repetitions: 101", "capacity: {p50: 1s}"), List.of())))
                .hasMessageContaining("a search counts as 10");
        assertThatThrownBy(() ->
                        snapshot(campaign(List.of(), List.of("pods.jvmOptions=[" + "-Xmx1g,".repeat(8000) + "]"))))
                .hasMessageContaining("64 KiB");
    }

    @Test
    void theCommandRefusesASuspendedCampaign() {
        campaign(List.of("suspend: false"), List.of()).refuseSuspension();

        assertThatThrownBy(campaign(List.of("suspend: true"), List.of())::refuseSuspension)
                .hasMessageContaining("demo.yaml:6: spec.suspend");
    }

    @Test
    void theFilesAndTheOptionMustAgreeOnTheNamespace() {
        Resources placed = Samples.parse(Samples.FILE.replace("{name: trouble}", "{name: trouble, namespace: lab}"));

        assertThat(Samples.parse(Samples.FILE).namespace(null)).isNull();
        assertThat(placed.namespace(null)).isEqualTo(placed.namespace("lab")).isEqualTo("lab");
        assertThatThrownBy(() -> placed.namespace("bench"))
                .hasMessageContaining("'lab' is not the run's namespace, 'bench'");
    }
}

package dev.faultline.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.crds.Campaign;
import dev.faultline.crds.CampaignStatus;
import dev.faultline.crds.Experiment;
import dev.faultline.model.input.CampaignSnapshot;
import dev.faultline.operator.desired.CampaignRuns;
import dev.faultline.operator.desired.RunDefaults;
import dev.faultline.operator.desired.RunPods;
import dev.faultline.operator.status.CampaignState;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CampaignImagesTest {
    private static final String OLD = Samples.DEFAULTS.image();
    private static final String NEW = "faultline/replica:next";

    private final CampaignImages upgraded = operator(NEW, 1);
    private final Experiment run = runOfACampaignBegunBy(operator(OLD, 1));

    @Test
    void afterAnUpgradeEveryContainerOfARunHasItsCampaignsImage() {
        PodSpec pod = new RunPods(run, Optional.empty(), upgraded.defaultsFor(run))
                .replica(0, "192.0.2.1")
                .getSpec();

        assertThat(upgraded.obstacle(run)).isEmpty();
        assertThat(Stream.concat(pod.getContainers().stream(), pod.getInitContainers().stream()))
                .hasSize(3)
                .allMatch(container -> container.getImage().equals(OLD));
    }

    @Test
    void anImageThatTheOperatorDidNotSealForThatCampaignNeverRuns() {
        run.getMetadata().getAnnotations().put(RunDefaults.IMAGE_ANNOTATION, "mine");
        assertRefused(upgraded);

        run.getMetadata().getAnnotations().put(RunDefaults.IMAGE_ANNOTATION, OLD);
        run.getMetadata().getOwnerReferences().getFirst().setUid("another");
        assertRefused(upgraded);
    }

    @Test
    void aNewKeyStopsACampaignOnlyIfTheImageIsNewToo() {
        assertThat(operator(OLD, 2).obstacle(run)).isEmpty();
        assertRefused(operator(NEW, 2));
    }

    @Test
    void aCopyWithoutItsOwnerHasTheChartsImage() {
        run.getMetadata().setOwnerReferences(List.of());

        assertThat(upgraded.obstacle(run)).isEmpty();
        assertThat(upgraded.defaultsFor(run).image()).isEqualTo(NEW);
    }

    private void assertRefused(CampaignImages operator) {
        assertThat(operator.obstacle(run).orElseThrow().message()).contains("create the campaign again");
        assertThat(operator.defaultsFor(run).image()).isEqualTo(NEW);
    }

    private static CampaignImages operator(String image, int key) {
        return new CampaignImages(Samples.DEFAULTS.withImage(image), new RunSecrets(new byte[] {(byte) key}));
    }

    private static Experiment runOfACampaignBegunBy(CampaignImages operator) {
        Campaign campaign = Samples.read("""
                apiVersion: faultline.dev/v1alpha1
                kind: Campaign
                metadata: {name: study, namespace: lab, uid: 0123abcd-0000-4000-8000-000000000000}
                spec: {template: {algorithm: {name: raft}, duration: 1s, vmi: {enabled: true}}}
                """, Campaign.class);
        CampaignStatus.Snapshot snapshot =
                operator.snapshot(campaign, 1, CampaignSnapshot.write("study", campaign.getSpec(), Map.of()));
        var runs = new CampaignRuns(campaign, snapshot);
        var run = (Experiment) runs.resources(new CampaignState(runs.course(), List.of(), Map.of())
                        .due()
                        .getFirst())
                .getLast();
        run.getMetadata().setUid("4567abcd-0000-4000-8000-000000000000");
        return run;
    }
}

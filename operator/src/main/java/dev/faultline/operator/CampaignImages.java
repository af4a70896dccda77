package dev.faultline.operator;

import dev.faultline.crds.Campaign;
import dev.faultline.crds.CampaignStatus;
import dev.faultline.crds.Experiment;
import dev.faultline.crds.Problem;
import dev.faultline.operator.desired.RunDefaults;
import dev.faultline.operator.status.EndedRuns;
import dev.faultline.operator.status.Obstacle;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Optional;

/**
 * Keeps all runs of a Campaign on the chart's image of its start, so that one comparison has one version. That image
 * also runs in the privileged containers, and anyone can write an annotation, so the operator seals its name.
 */
final class CampaignImages {
    private final RunDefaults chart;
    private final RunSecrets secrets;

    CampaignImages(RunDefaults chart, RunSecrets secrets) {
        this.chart = chart;
        this.secrets = secrets;
    }

    CampaignStatus.Snapshot snapshot(Campaign campaign, long seed, String resources) {
        return new CampaignStatus.Snapshot(
                seed,
                resources,
                chart.image(),
                secrets.seal(campaign.getMetadata().getUid(), chart.image()));
    }

    RunDefaults defaultsFor(Experiment run) {
        return claimedImage(run)
                .filter(image -> isSealed(run, image))
                .map(chart::withImage)
                .orElse(chart);
    }

    /** Why the run must not start: it would not have its campaign's image. */
    Optional<Obstacle> obstacle(Experiment run) {
        return claimedImage(run)
                .filter(_ -> !EndedRuns.statusOf(run).accepted())
                .filter(image -> !image.equals(defaultsFor(run).image()))
                .map(
                        image -> new Obstacle(
                                Problem.InvalidSpec,
                                "its campaign began with the image " + image
                                        + ", which is not the chart's, and was not sealed with this operator's key; create the campaign again"));
    }

    private static Optional<String> claimedImage(Experiment run) {
        return campaignUid(run).map(_ -> run.getMetadata().getAnnotations().get(RunDefaults.IMAGE_ANNOTATION));
    }

    private boolean isSealed(Experiment run, String image) {
        String given = run.getMetadata().getAnnotations().getOrDefault(RunDefaults.SEAL_ANNOTATION, "");
        String right = secrets.seal(campaignUid(run).orElseThrow(), image);
        return MessageDigest.isEqual(given.getBytes(StandardCharsets.UTF_8), right.getBytes(StandardCharsets.UTF_8));
    }

    private static Optional<String> campaignUid(Experiment run) {
        return run.getMetadata().getOwnerReferences().stream()
                .filter(owner -> HasMetadata.getKind(Campaign.class).equals(owner.getKind()))
                .map(OwnerReference::getUid)
                .findFirst();
    }
}

package dev.faultline.operator.desired;

import dev.faultline.crds.Campaign;
import dev.faultline.crds.CampaignStatus;
import dev.faultline.crds.Experiment;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.model.control.RunLabels;
import dev.faultline.model.input.CampaignInput;
import dev.faultline.model.input.CampaignSnapshot;
import dev.faultline.model.input.ExperimentInput;
import dev.faultline.model.plan.CampaignCourse;
import dev.faultline.model.plan.Trial;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The runs of a Campaign. Each is an ordinary Experiment, with a schedule of its own, since the matrix may vary that. */
public final class CampaignRuns {
    private static final Set<String> KEPT_BY_VOLUME = Set.of(RunLabels.CAMPAIGN, RunLabels.FOLDER, RunLabels.SNAPSHOT);

    private final RunIdentity campaign;
    private final CampaignStatus.Snapshot snapshot;
    private final CampaignInput input;

    public CampaignRuns(Campaign campaign, CampaignStatus.Snapshot snapshot) {
        this.campaign = new RunIdentity(campaign);
        this.snapshot = snapshot;
        this.input = CampaignSnapshot.read(snapshot.resources());
    }

    public CampaignCourse course() {
        return input.course();
    }

    /** It has a part of the Campaign's UID, so that a new Campaign of the same name shares no run with the old one. */
    private static String nameOf(RunIdentity campaign, String folder) {
        return nameOf(campaign.experimentName(), campaign.id(), folder);
    }

    private static String nameOf(String campaign, String id, String folder) {
        String uid = id.substring(id.lastIndexOf('-') + 1);
        return RunLabels.suffixed(campaign, uid.substring(0, Math.min(5, uid.length())) + "-" + folder);
    }

    /** Those of these Experiments that are the Campaign's runs. */
    public static Map<String, Experiment> byFolder(RunIdentity campaign, Collection<Experiment> experiments) {
        return experiments.stream()
                .filter(run -> campaign.includes(run)
                        && run.getMetadata().getName().equals(nameOf(campaign, folderOf(run.getMetadata()))))
                .collect(Collectors.toMap(run -> folderOf(run.getMetadata()), run -> run));
    }

    private static String folderOf(ObjectMeta run) {
        return run.getAnnotations().getOrDefault(RunLabels.FOLDER, "");
    }

    /** In the order in which to create them. */
    public List<HasMetadata> resources(Trial trial) {
        ExperimentInput run = input.experiment(trial, snapshot.seed());
        var experiment = new Experiment();
        experiment.setMetadata(metadata(trial)
                .edit()
                .addToAnnotations(RunLabels.SNAPSHOT, snapshot.resources())
                .addToAnnotations(RunDefaults.IMAGE_ANNOTATION, snapshot.image())
                .addToAnnotations(RunDefaults.SEAL_ANNOTATION, snapshot.imageSeal())
                .build());
        experiment.setSpec(run.specNaming(nameOf(campaign, trial.name())));
        if (run.schedule() == null) {
            return List.of(experiment);
        }
        var schedule = new FaultSchedule();
        schedule.setMetadata(metadata(trial));
        schedule.setSpec(run.schedule());
        return List.of(schedule, experiment);
    }

    /**
     * Gives the volume of a campaign's run what it takes to find its place in the result, also without the Campaign. A
     * copy of such a run under another name has a result of its own, which must not be removed with the campaign's.
     */
    static ObjectMetaBuilder placed(ObjectMetaBuilder volume, ObjectMeta run) {
        String id = run.getLabels().get(RunLabels.CAMPAIGN);
        Map<String, String> notes = run.getAnnotations();
        if (id != null
                && notes.keySet().containsAll(KEPT_BY_VOLUME)
                && run.getName().equals(nameOf(notes.getOrDefault(RunLabels.CAMPAIGN, ""), id, folderOf(run)))) {
            volume.addToLabels(RunLabels.CAMPAIGN, id);
            KEPT_BY_VOLUME.forEach(name -> volume.addToAnnotations(name, notes.get(name)));
        }
        return volume;
    }

    private ObjectMeta metadata(Trial trial) {
        return campaign.metadata(nameOf(campaign, trial.name()), "run")
                .addToLabels(RunLabels.CAMPAIGN, campaign.id())
                .addToAnnotations(RunLabels.CAMPAIGN, campaign.experimentName())
                .addToAnnotations(RunLabels.FOLDER, trial.name())
                .build();
    }
}

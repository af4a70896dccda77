package dev.faultline.operator;

import dev.faultline.crds.Campaign;
import dev.faultline.crds.CampaignStatus;
import dev.faultline.crds.Experiment;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.crds.Problem;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.control.EndedRun;
import dev.faultline.model.control.RunLabels;
import dev.faultline.model.input.CampaignSnapshot;
import dev.faultline.model.plan.Trial;
import dev.faultline.model.spec.CampaignSpec;
import dev.faultline.model.spec.FaultScheduleSpec;
import dev.faultline.model.status.RunVerdict;
import dev.faultline.operator.desired.CampaignRuns;
import dev.faultline.operator.desired.RunIdentity;
import dev.faultline.operator.desired.SpecUpdates;
import dev.faultline.operator.desired.TypedNulls;
import dev.faultline.operator.status.CampaignState;
import dev.faultline.operator.status.EndedRuns;
import dev.faultline.operator.status.NextCampaignStatus;
import dev.faultline.operator.status.Obstacle;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * One look at a Campaign. It either learns something or acts, and acts only on what the stored status says. So wherever
 * the operator dies, no run is skipped or repeated.
 */
final class CampaignVisit {
    private final Campaign campaign;
    private final CampaignStatus status;
    private final KubernetesClient client;
    private final RunIdentity identity;
    private final RunObjects objects;
    private final NextCampaignStatus next;
    private final boolean isSuspended;

    /** By their folders. */
    private final Map<String, Experiment> experiments;

    /** @param seen may include the runs of an earlier Campaign of the same name */
    CampaignVisit(Campaign campaign, Collection<Experiment> seen, KubernetesClient client, Instant now) {
        this.campaign = campaign;
        this.status = Objects.requireNonNullElse(campaign.getStatus(), CampaignStatus.NONE);
        this.client = client;
        this.identity = new RunIdentity(campaign);
        this.objects = new RunObjects(client, identity);
        this.next = new NextCampaignStatus(status, campaign.getMetadata().getGeneration(), now);
        this.isSuspended = Boolean.TRUE.equals(campaign.getSpec().suspend());
        this.experiments = CampaignRuns.byFolder(identity, seen);
    }

    /** @param unfit why the operator cannot trust the spec that it has read */
    CampaignStatus advance(Optional<Obstacle> unfit, LongSupplier seeds, CampaignImages images) {
        deleteThoseGivenUp();
        CampaignStatus.Snapshot snapshot = status.snapshot();
        if (status.ended()) {
            return next.afterTheEnd();
        } else if (unfit.isPresent()) {
            return next.blocked(unfit.get());
        }
        try {
            return snapshot == null ? start(seeds.getAsLong(), images) : proceed(snapshot);
        } catch (BadInput e) {
            // Its place is in a text that the user never saw.
            return next.blocked(
                    new Obstacle(Problem.InvalidSpec, Objects.toString(e.in("").getMessage())));
        }
    }

    private CampaignStatus start(long seed, CampaignImages images) {
        CampaignSpec spec = TypedNulls.restoredIn(campaign);
        String prefix = campaign.getMetadata().getAnnotations().getOrDefault(RunLabels.SCHEDULE_PREFIX, "");
        var schedules = new LinkedHashMap<String, FaultScheduleSpec>();
        for (String name : CampaignSnapshot.scheduleNames(identity.experimentName(), spec)) {
            Optional<FaultSchedule> schedule = Optional.of(prefix + name)
                    .filter(Names::isResourceName)
                    .map(stored -> client.resources(FaultSchedule.class)
                            .inNamespace(identity.namespace())
                            .withName(stored)
                            .get());
            if (schedule.isEmpty()) {
                return next.blocked(Obstacle.missingSchedule(prefix + name));
            }
            Optional<Obstacle> unreadable = schedule.flatMap(Unreadable::field).map(Obstacle::unreadable);
            if (unreadable.isPresent()) {
                return next.blocked(unreadable.get());
            }
            schedules.put(name, Objects.requireNonNull(SpecUpdates.faults(schedule)));
        }
        CampaignStatus.Snapshot snapshot =
                images.snapshot(campaign, seed, CampaignSnapshot.write(identity.experimentName(), spec, schedules));
        return next.of(
                snapshot,
                new CampaignState(new CampaignRuns(campaign, snapshot).course(), List.of(), Map.of()),
                isSuspended);
    }

    private CampaignStatus proceed(CampaignStatus.Snapshot snapshot) {
        var runs = new CampaignRuns(campaign, snapshot);
        var state = new CampaignState(runs.course(), status.runs(), experiments);
        List<EndedRun> ended = state.newlyEnded(next.hasLostPatience());
        if (!ended.isEmpty()) {
            ended.forEach(this::markVolume);
            return next.of(snapshot, state.with(ended), isSuspended);
        }
        for (Trial trial : state.due()) {
            try {
                if (isSuspended) {
                    state.experimentOf(trial).ifPresent(objects::delete);
                } else if (state.experimentOf(trial).isEmpty()) {
                    create(runs.resources(trial));
                }
            } catch (RunObjects.Refused e) {
                Optional<String> invalid = e.invalidity();
                return invalid.isEmpty()
                        ? next.blocked(e.obstacle())
                        : next.of(snapshot, state.with(List.of(EndedRuns.lost(trial.name(), invalid.get()))), false);
            }
        }
        return next.of(snapshot, state, isSuspended);
    }

    private void create(List<HasMetadata> resources) throws RunObjects.Refused {
        for (HasMetadata resource : resources) {
            objects.create(resource);
        }
    }

    /** The volume outlives the status, and must still tell a run that counts from one that was cut off or edited. */
    private void markVolume(EndedRun run) {
        Experiment experiment = Objects.requireNonNull(experiments.get(run.name()));
        new RunObjects(client, new RunIdentity(experiment)).annotateVolume(RunLabels.ENDED, run.json());
    }

    /** They would keep their pods, and might start beside a later run. */
    private void deleteThoseGivenUp() {
        status.runs().stream()
                .filter(run -> run.verdict() == RunVerdict.Lost)
                .flatMap(run -> Optional.ofNullable(experiments.get(run.name())).stream())
                .filter(experiment -> !EndedRuns.statusOf(experiment).ended())
                .forEach(objects::delete);
    }
}

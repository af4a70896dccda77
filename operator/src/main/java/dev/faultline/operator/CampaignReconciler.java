package dev.faultline.operator;

import dev.faultline.crds.Campaign;
import dev.faultline.crds.CampaignStatus;
import dev.faultline.crds.Experiment;
import dev.faultline.crds.ExperimentStatus;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.model.control.RunLabels;
import dev.faultline.operator.status.EndedRuns;
import dev.faultline.operator.status.NextCampaignStatus;
import dev.faultline.operator.status.Obstacle;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Visits a Campaign when it changes, when one of its runs gets a new phase or problem, and now and then while it has a problem. */
@ControllerConfiguration(name = "campaigns")
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 10_000)
final class CampaignReconciler implements Reconciler<Campaign> {
    private static final Duration AT_ONCE = Duration.ofMillis(100);
    private static final Duration POLL = Duration.ofSeconds(2);

    private final CampaignImages images;
    private final ServedDefinitions definitions;
    private final InstantSource clock;
    private final LongSupplier seeds;

    CampaignReconciler(CampaignImages images, ServedDefinitions definitions, InstantSource clock, LongSupplier seeds) {
        this.images = images;
        this.definitions = definitions;
        this.clock = clock;
        this.seeds = seeds;
    }

    @Override
    public List<EventSource<?, Campaign>> prepareEventSources(EventSourceContext<Campaign> context) {
        var runs = InformerEventSourceConfiguration.from(Experiment.class, Campaign.class)
                .withLabelSelector(RunLabels.CAMPAIGN)
                .withOnUpdateFilter((after, before) -> differ(EndedRuns.statusOf(after), EndedRuns.statusOf(before)))
                .build();
        return List.of(new InformerEventSource<>(runs, context));
    }

    /** A run's figures change every second, and say nothing to its campaign. */
    private static boolean differ(ExperimentStatus one, ExperimentStatus other) {
        return one.phase() != other.phase() || !Objects.equals(one.problem(), other.problem());
    }

    @Override
    public UpdateControl<Campaign> reconcile(Campaign campaign, Context<Campaign> context) {
        Instant now = clock.instant();
        Optional<Obstacle> unfit = definitions
                .obstacle(Campaign.class, Experiment.class, FaultSchedule.class)
                .or(() -> Unreadable.field(campaign).map(Obstacle::unreadable));
        CampaignStatus next = new CampaignVisit(
                        campaign, context.getSecondaryResources(Experiment.class), context.getClient(), now)
                .advance(unfit, seeds, images);
        if (!next.equals(campaign.getStatus())) {
            StatusWriter.write(context.getClient(), campaign, new Campaign(), next, now);
            return UpdateControl.<Campaign>noUpdate().rescheduleAfter(AT_ONCE);
        }
        return next.problem() == null
                ? UpdateControl.noUpdate()
                : UpdateControl.<Campaign>noUpdate().rescheduleAfter(POLL);
    }

    @Override
    public ErrorStatusUpdateControl<Campaign> updateErrorStatus(
            Campaign campaign, Context<Campaign> context, Exception failure) {
        Instant now = clock.instant();
        var previous = Objects.requireNonNullElse(campaign.getStatus(), CampaignStatus.NONE);
        var next = new NextCampaignStatus(previous, campaign.getMetadata().getGeneration(), now);
        return StatusWriter.writeError(
                context.getClient(), campaign, new Campaign(), next.afterError(Obstacle.operatorError(failure)), now);
    }
}

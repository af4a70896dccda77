package dev.faultline.operator;

import dev.faultline.crds.Experiment;
import dev.faultline.crds.ExperimentStatus;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.crds.Problem;
import dev.faultline.model.control.RunLabels;
import dev.faultline.operator.status.NextStatus;
import dev.faultline.operator.status.Obstacle;
import io.fabric8.kubernetes.api.model.Pod;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Visits an Experiment when it, its schedule or one of its pods changes, and every second while it runs. It keeps no
 * state and sets no finalizer, so neither a run nor its deletion depends on the operator being up.
 */
@ControllerConfiguration(name = "experiments")
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 10_000)
final class ExperimentReconciler implements Reconciler<Experiment> {
    private static final String BY_SCHEDULE = "schedule";
    private static final Duration AT_ONCE = Duration.ofMillis(100);
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(5);

    private final CampaignImages images;
    private final OrchestratorClient orchestrators;
    private final ServedDefinitions definitions;
    private final InstantSource clock;

    /** When the watch brought a schedule that an Experiment has not yet been visited for. Only results use it. */
    private final Map<ResourceID, Instant> scheduleSeen = new ConcurrentHashMap<>();

    ExperimentReconciler(
            CampaignImages images,
            OrchestratorClient orchestrators,
            ServedDefinitions definitions,
            InstantSource clock) {
        this.definitions = definitions;
        this.images = images;
        this.orchestrators = orchestrators;
        this.clock = clock;
    }

    @Override
    public List<EventSource<?, Experiment>> prepareEventSources(EventSourceContext<Experiment> context) {
        var experiments = context.getPrimaryCache();
        experiments.addIndexer(
                BY_SCHEDULE,
                experiment -> scheduleOf(experiment).map(ResourceID::toString).stream()
                        .toList());
        var schedules = InformerEventSourceConfiguration.from(FaultSchedule.class, Experiment.class)
                .withPrimaryToSecondaryMapper((Experiment experiment) ->
                        scheduleOf(experiment).stream().collect(Collectors.toSet()))
                .withSecondaryToPrimaryMapper(schedule -> noteSchedule(
                        experiments
                                .byIndex(
                                        BY_SCHEDULE,
                                        ResourceID.fromResource(schedule).toString())
                                .stream()
                                .map(ResourceID::fromResource)
                                .collect(Collectors.toSet())))
                .build();
        var pods = InformerEventSourceConfiguration.from(Pod.class, Experiment.class)
                .withLabelSelector(RunLabels.MANAGED_BY + "=" + RunLabels.OPERATOR)
                .build();
        return List.of(new InformerEventSource<>(schedules, context), new InformerEventSource<>(pods, context));
    }

    private Set<ResourceID> noteSchedule(Set<ResourceID> experiments) {
        experiments.forEach(experiment -> scheduleSeen.putIfAbsent(experiment, clock.instant()));
        return experiments;
    }

    @Override
    public UpdateControl<Experiment> reconcile(Experiment experiment, Context<Experiment> context)
            throws InterruptedException {
        Instant prompted =
                Objects.requireNonNullElse(scheduleSeen.remove(ResourceID.fromResource(experiment)), clock.instant());
        var seen = new Visit.Seen(
                experiment,
                context.getSecondaryResource(FaultSchedule.class),
                sharesSchedule(experiment, context),
                context.getSecondaryResources(Pod.class),
                definitions.obstacle(Experiment.class, FaultSchedule.class).or(() -> images.obstacle(experiment)),
                clock.instant());
        var visit = new Visit(
                seen,
                () -> Duration.between(prompted, clock.instant()),
                images.defaultsFor(experiment),
                context.getClient());
        ExperimentStatus previous = seen.status();
        Long scheduleGeneration = seen.schedule()
                .map(schedule -> schedule.getMetadata().getGeneration())
                .orElse(null);
        var status = new NextStatus(previous, experiment.getMetadata().getGeneration(), scheduleGeneration, seen.now());
        if (previous.ended()) {
            visit.deletePods();
        }
        ExperimentStatus next = previous.ended() ? status.afterTheEnd() : status.after(visit.advance(orchestrators));
        if (!next.equals(previous)) {
            StatusWriter.write(context.getClient(), experiment, new Experiment(), next, seen.now());
        } else if (next.ended()) {
            return UpdateControl.noUpdate();
        }
        return UpdateControl.<Experiment>noUpdate()
                .rescheduleAfter(visit.isPageOpen() ? AT_ONCE : pause(previous, next));
    }

    @Override
    public ErrorStatusUpdateControl<Experiment> updateErrorStatus(
            Experiment experiment, Context<Experiment> context, Exception failure) {
        Instant now = clock.instant();
        var previous = Objects.requireNonNullElse(experiment.getStatus(), ExperimentStatus.NONE);
        var next = new NextStatus(
                previous, experiment.getMetadata().getGeneration(), previous.observedScheduleGeneration(), now);
        return StatusWriter.writeError(
                context.getClient(),
                experiment,
                new Experiment(),
                next.afterError(Obstacle.operatorError(failure)),
                now);
    }

    private static boolean sharesSchedule(Experiment experiment, Context<Experiment> context) {
        return scheduleOf(experiment).stream()
                .flatMap(schedule -> context.getPrimaryCache().byIndex(BY_SCHEDULE, schedule.toString()).stream())
                .filter(other -> !other.getMetadata()
                        .getName()
                        .equals(experiment.getMetadata().getName()))
                .anyMatch(
                        other -> other.getStatus() == null || !other.getStatus().ended());
    }

    private static Duration pause(ExperimentStatus previous, ExperimentStatus next) {
        if (next.phase() != previous.phase()) {
            return AT_ONCE;
        }
        return !next.accepted() && Problem.CreationRefused.name().equals(next.problem()) ? AFTER_REFUSAL : POLL;
    }

    private static Optional<ResourceID> scheduleOf(Experiment experiment) {
        return Optional.ofNullable(experiment.getSpec().faultSchedule())
                .map(name -> new ResourceID(name, experiment.getMetadata().getNamespace()));
    }
}

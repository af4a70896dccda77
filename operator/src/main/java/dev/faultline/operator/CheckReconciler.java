package dev.faultline.operator;

import dev.faultline.crds.CheckStatus;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.crds.PerformanceCheck;
import dev.faultline.model.control.RunLabels;
import dev.faultline.operator.desired.RunDefaults;
import dev.faultline.operator.status.NextCheckStatus;
import dev.faultline.operator.status.Obstacle;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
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
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Visits a PerformanceCheck when it, its Job or one of its pods changes, and every second until it has ended. */
@ControllerConfiguration(name = "performancechecks")
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 10_000)
final class CheckReconciler implements Reconciler<PerformanceCheck> {
    private static final Duration POLL = Duration.ofSeconds(1);

    private final RunDefaults defaults;
    private final OrchestratorClient coordinators;
    private final ServedDefinitions definitions;
    private final InstantSource clock;

    CheckReconciler(
            RunDefaults defaults, OrchestratorClient coordinators, ServedDefinitions definitions, InstantSource clock) {
        this.definitions = definitions;
        this.defaults = defaults;
        this.coordinators = coordinators;
        this.clock = clock;
    }

    @Override
    public List<EventSource<?, PerformanceCheck>> prepareEventSources(EventSourceContext<PerformanceCheck> context) {
        return List.of(watch(Pod.class, context), watch(Job.class, context));
    }

    private static <T extends HasMetadata> EventSource<T, PerformanceCheck> watch(
            Class<T> type, EventSourceContext<PerformanceCheck> context) {
        var objects = InformerEventSourceConfiguration.from(type, PerformanceCheck.class)
                .withLabelSelector("%s=%s,%s in (%s,%s)"
                        .formatted(
                                RunLabels.MANAGED_BY,
                                RunLabels.OPERATOR,
                                RunLabels.COMPONENT,
                                RunLabels.COORDINATOR,
                                RunLabels.WORKER))
                .withSecondaryToPrimaryMapper(object -> Optional.ofNullable(
                                object.getMetadata().getAnnotations().get(RunLabels.EXPERIMENT))
                        .map(name -> new ResourceID(name, object.getMetadata().getNamespace()))
                        .stream()
                        .collect(Collectors.toSet()))
                .build();
        return new InformerEventSource<>(objects, context);
    }

    @Override
    public UpdateControl<PerformanceCheck> reconcile(PerformanceCheck check, Context<PerformanceCheck> context)
            throws InterruptedException {
        var seen = new CheckVisit.Seen(
                check,
                context.getSecondaryResources(Pod.class),
                context.getSecondaryResources(Job.class),
                clock.instant());
        var visit = new CheckVisit(seen, defaults, context.getClient());
        boolean hasEnded = seen.status().ended();
        boolean goesOn = !hasEnded || visit.cleanUp();
        CheckStatus next = hasEnded
                ? new NextCheckStatus(seen.status(), check.getMetadata().getGeneration(), seen.now()).afterTheEnd()
                : visit.advance(coordinators, definitions.obstacle(PerformanceCheck.class, FaultSchedule.class));
        if (!next.equals(seen.status())) {
            StatusWriter.write(context.getClient(), check, new PerformanceCheck(), next, seen.now());
        } else if (!goesOn) {
            return UpdateControl.noUpdate();
        }
        return UpdateControl.<PerformanceCheck>noUpdate().rescheduleAfter(POLL);
    }

    @Override
    public ErrorStatusUpdateControl<PerformanceCheck> updateErrorStatus(
            PerformanceCheck check, Context<PerformanceCheck> context, Exception failure) {
        Instant now = clock.instant();
        var previous = Objects.requireNonNullElse(check.getStatus(), CheckStatus.NONE);
        var next = new NextCheckStatus(previous, check.getMetadata().getGeneration(), now);
        return StatusWriter.writeError(
                context.getClient(),
                check,
                new PerformanceCheck(),
                next.afterError(Obstacle.operatorError(failure)),
                now);
    }
}

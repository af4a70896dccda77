package dev.faultline.operator;

import dev.faultline.crds.Experiment;
import dev.faultline.crds.ExperimentStatus;
import dev.faultline.model.control.RunState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.processing.Controller;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Counts and times reconciliations, and counts the Experiments. No label names a resource, so the series stay few. */
final class ReconcileMetrics implements Metrics {
    private static final String SUCCESS = "success";
    private static final String ERROR = "error";

    private final MeterRegistry registry;

    ReconcileMetrics(MeterRegistry registry) {
        this.registry = registry;
    }

    @Override
    public void controllerRegistered(Controller<? extends HasMetadata> controller) {
        // A counter that first appears at 1 shows no increase.
        List.of(SUCCESS, ERROR)
                .forEach(outcome -> timer(controller.getConfiguration().getName(), outcome));
        if (controller.getConfiguration().getResourceClass() == Experiment.class) {
            for (RunState.Phase phase : RunState.Phase.values()) {
                count(
                        "faultline.operator.experiments",
                        Tags.of("phase", phase.name()),
                        controller,
                        status -> status.phase() == phase);
            }
            count(
                    "faultline.operator.experiments.troubled",
                    Tags.empty(),
                    controller,
                    status -> !status.ended() && status.problem() != null);
        }
    }

    /** From the watch's cache, so that a scrape asks the API server nothing. */
    private void count(String name, Tags tags, Controller<?> experiments, Predicate<ExperimentStatus> counts) {
        Gauge.builder(
                        name,
                        () -> experiments
                                .getEventSourceManager()
                                .getControllerEventSource()
                                .list()
                                .map(experiment -> Objects.requireNonNullElse(
                                        ((Experiment) experiment).getStatus(), ExperimentStatus.NONE))
                                .filter(counts)
                                .count())
                .tags(tags)
                .register(registry);
    }

    @Override
    public <T> T timeControllerExecution(ControllerExecution<T> execution) throws Exception {
        Timer.Sample sample = Timer.start(registry);
        String outcome = ERROR;
        try {
            T result = execution.execute();
            outcome = SUCCESS;
            return result;
        } finally {
            sample.stop(timer(execution.controllerName(), outcome));
        }
    }

    private Timer timer(String controller, String outcome) {
        return registry.timer("faultline.operator.reconcile", "controller", controller, "outcome", outcome);
    }
}

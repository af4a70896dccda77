package dev.faultline.model.plan;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A checked Experiment. */
public record ExperimentPlan(
        String name,
        Plugin algorithm,
        int replicas,
        int tolerate,
        Plugin application,
        Workload workload,
        Network network,
        Duration warmup,
        Optional<Duration> duration,
        Duration drain,
        boolean stop,
        long seed,
        List<Objective> objectives) {

    /** The same experiment, told to stop. */
    public ExperimentPlan stopped() {
        return new ExperimentPlan(
                name,
                algorithm,
                replicas,
                tolerate,
                application,
                workload,
                network,
                warmup,
                duration,
                drain,
                true,
                seed,
                objectives);
    }

    /** An algorithm or an application, with every parameter's value as a user would write it. */
    public record Plugin(String name, Map<String, String> parameters) {}

    public ExperimentPlan withSeed(long other) {
        return new ExperimentPlan(
                name,
                algorithm,
                replicas,
                tolerate,
                application,
                workload,
                network,
                warmup,
                duration,
                drain,
                stop,
                other,
                objectives);
    }
}

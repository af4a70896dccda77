package dev.faultline.model.plan;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A checked Experiment.
 *
 * @param costs the path that {@code simulation.costs} gives
 */
public record ExperimentPlan(
        String name,
        Plugin algorithm,
        int replicas,
        int tolerate,
        Plugin application,
        Workload workload,
        Network network,
        boolean syncStorage,
        boolean vmi,
        Duration warmup,
        Optional<Duration> duration,
        Duration drain,
        boolean stop,
        long seed,
        List<Objective> objectives,
        Optional<String> costs) {

    /** An algorithm or an application, with every parameter's value as a user would write it. */
    public record Plugin(String name, Map<String, String> parameters) {}

    /** Whether it runs a general protocol, which has a goal in place of requests. */
    public boolean hasGoal() {
        return workload.equals(Workload.NONE);
    }

    /** The same experiment, told to stop. */
    public ExperimentPlan stopped() {
        return with(workload, network, duration, true, seed);
    }

    /** The id of the last load generator. */
    public int lastNode() {
        return replicas + workload.generators() - 1;
    }

    public ExperimentPlan withWorkload(Workload other) {
        return with(other, network, duration, stop, seed);
    }

    public ExperimentPlan withSeed(long other) {
        return with(workload, network, duration, stop, other);
    }

    /** The experiment that repeats a run of this one. */
    public ExperimentPlan asItHappened(Workload offered, Network initial, Optional<Duration> lasted) {
        return with(hasGoal() ? workload : offered, initial, lasted, false, seed);
    }

    private ExperimentPlan with(Workload load, Network links, Optional<Duration> length, boolean stops, long newSeed) {
        return new ExperimentPlan(
                name,
                algorithm,
                replicas,
                tolerate,
                application,
                load,
                links,
                syncStorage,
                vmi,
                warmup,
                length,
                drain,
                stops,
                newSeed,
                objectives,
                costs);
    }
}

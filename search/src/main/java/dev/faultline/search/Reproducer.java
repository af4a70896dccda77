package dev.faultline.search;

import dev.faultline.model.Quantities;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.Objective;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.PlanWriter;
import dev.faultline.model.status.Symptom;
import dev.faultline.simulator.CostModel;
import dev.faultline.simulator.Trace;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Writes an anomaly as an Experiment and a FaultSchedule that need no other file, and fail while the bug is there. */
final class Reproducer {
    private static final int LONGEST_NAME = 63;

    private Reproducer() {}

    /**
     * @param seed the anomaly's, which names it
     * @param lastEventNs when the run's last event came
     */
    static String yaml(CheckPlan check, Bounds bounds, long seed, Symptom symptom, Trace trace, long lastEventNs) {
        ExperimentPlan found = trace.plan().experiment();
        Duration whole = found.duration()
                .orElse(Duration.ofSeconds(Duration.ofNanos(lastEventNs).toSeconds() + 2));
        Optional<Duration> max = Optional.ofNullable(bounds.max()).map(Duration::ofNanos);
        // A general protocol has no objectives, but its run fails if it ends before the goal holds.
        Optional<Duration> deadline = max.filter(bound -> found.hasGoal()
                && (symptom == Symptom.SLOW || symptom == Symptom.UNFINISHED)
                && bound.compareTo(whole) < 0);
        var experiment = new ExperimentPlan(
                name(check.name(), seed),
                found.algorithm(),
                found.replicas(),
                found.tolerate(),
                found.application(),
                found.workload(),
                found.network(),
                found.syncStorage(),
                found.vmi(),
                found.warmup(),
                Optional.of(deadline.orElse(whole)),
                found.drain(),
                false,
                found.seed(),
                max.map(bound -> objectives(check.metric(), bound)).orElse(List.of()),
                Optional.empty());
        String costs = trace.costs().equals(CostModel.BUILT_IN) ? "" : " --set simulation.costs=" + Check.COSTS_FILE;
        String longer = deadline.isEmpty()
                ? ""
                : "# It ends at the bound for its goal. To see what follows: --set duration=%s\n"
                        .formatted(Quantities.formatDuration(whole));
        return "# An anomaly of the PerformanceCheck %s. To simulate it exactly: faultline run FILE --backend sim%s\n%s%s"
                .formatted(
                        check.name(),
                        costs,
                        longer,
                        PlanWriter.yaml(
                                new RunPlan(experiment, trace.plan().faults()),
                                check.pods().orElse(null)));
    }

    private static String name(String check, long seed) {
        String suffix = "-seed-" + seed;
        return check.substring(0, Math.min(check.length(), LONGEST_NAME - suffix.length()))
                        .replaceAll("[-.]+$", "")
                + suffix;
    }

    private static List<Objective> objectives(CheckPlan.Metric metric, Duration max) {
        return switch (metric) {
            case LONGEST_STALL -> List.of(new Objective.LongestStall(max));
            case P99 -> List.of(new Objective.P99(max));
            case P50 -> List.of(new Objective.P50(max));
            case COMPLETION_TIME -> List.of();
        };
    }
}

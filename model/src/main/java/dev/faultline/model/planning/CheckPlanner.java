package dev.faultline.model.planning;

import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.plan.CheckPlan.Metric;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.spec.CheckSpec;
import dev.faultline.model.spec.ExperimentSpec;
import dev.faultline.model.spec.FaultScheduleSpec;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a PerformanceCheck, and fills in its defaults. */
public final class CheckPlanner {
    private static final Duration DURATION = Duration.ofSeconds(20);
    private static final int TRAINING_RUNS = 50;
    private static final int RUNS = 1_000;
    private static final int EXPLAINED = 3;
    private static final int STEPS_TO_A_GOAL = 100_000;
    private static final int STEPS_UNDER_LOAD = 50_000_000;

    private static final Field TEMPLATE = Field.SPEC.in("template");

    private CheckPlanner() {}

    /** {@code schedule} is the one that the template names, or null if there is no such schedule. */
    public static CheckPlan plan(Planner planner, String name, CheckSpec spec, @Nullable FaultScheduleSpec schedule) {
        ExperimentSpec template = TEMPLATE.required(spec.template(), "add the spec of an Experiment");
        RunPlan first;
        try {
            first = forTemplates(planner).plan(name, template, schedule);
        } catch (BadInput refusal) {
            throw inTemplate(refusal);
        }
        return plan(spec, template, first);
    }

    /** A template is only ever simulated. */
    public static Planner forTemplates(Planner planner) {
        return planner.withoutNetem("in the simulator");
    }

    /** Takes a template that has been planned as {@code first}. */
    public static CheckPlan plan(CheckSpec spec, ExperimentSpec template, RunPlan first) {
        Field field = Field.SPEC;
        ExperimentPlan experiment = first.experiment();
        TEMPLATE.in("objectives").forbid(template.objectives(), "a check judges only its metric", "use spec.bounds");
        TEMPLATE.in("stop").forbid(experiment.stop() ? true : null, "would leave nothing to measure", "remove it");
        boolean hasGoal = experiment.hasGoal();
        Metric metric =
                metric(field.in("metric"), spec.metric(), experiment.algorithm().name(), hasGoal);
        CheckSpec.Bounds bounds = Objects.requireNonNullElse(spec.bounds(), new CheckSpec.Bounds(null, null));
        Optional<Duration> min = field.in("bounds.min").duration(bounds.min());
        Optional<Duration> max = field.in("bounds.max").positiveDuration(bounds.max(), "to have it trained");
        if (min.isPresent() && max.isPresent() && min.get().compareTo(max.get()) >= 0) {
            throw field.in("bounds.min").refuse("is not below max", "lower it, or remove it");
        }
        CheckSpec.Faults faults = Objects.requireNonNullElse(spec.faults(), new CheckSpec.Faults(null, null));
        List<CheckPlan.Kind> kinds = kinds(field.in("faults.kinds"), faults.kinds(), experiment, hasGoal);
        if (!kinds.isEmpty()
                && first.faults().stream().anyMatch(fault -> fault.name().startsWith(CheckPlan.DRAWN))) {
            throw TEMPLATE.in("faultSchedule")
                    .refuse(
                            "only the drawn faults may be named " + CheckPlan.DRAWN + "...",
                            "rename those of the schedule");
        }
        return new CheckPlan(
                hasGoal || experiment.duration().isPresent()
                        ? first
                        : new RunPlan(
                                experiment.asItHappened(
                                        experiment.workload(), experiment.network(), Optional.of(DURATION)),
                                first.faults()),
                metric,
                field.in("trainingRuns")
                        .whole(spec.trainingRuns(), Limits.FEWEST_TRAINING_RUNS, Limits.TRAINING_RUNS)
                        .orElse(TRAINING_RUNS),
                field.in("runs").whole(spec.runs(), 1, Limits.CHECK_RUNS).orElse(RUNS),
                field.in("maxSteps")
                        .whole(spec.maxSteps(), 1, Integer.MAX_VALUE)
                        .orElse(hasGoal ? STEPS_TO_A_GOAL : STEPS_UNDER_LOAD),
                min,
                max,
                kinds,
                quorum(field.in("faults.quorum"), faults.quorum(), kinds),
                field.in("explain").whole(spec.explain(), 1, Limits.EXPLAINED).orElse(EXPLAINED),
                field.in("workers").whole(spec.workers(), 1, Limits.PARALLELISM).orElse(1),
                Optional.ofNullable(template.pods()));
    }

    /** Moves a refusal of an Experiment's field into {@code spec.template}. One of its schedule stays. */
    public static BadInput inTemplate(BadInput refusal) {
        return refusal.at(refusal.field().replaceFirst("^spec(?!\\.faults\\b)", TEMPLATE.path()));
    }

    private static Metric metric(Field field, @Nullable String given, String algorithm, boolean hasGoal) {
        if (given == null) {
            return hasGoal ? Metric.COMPLETION_TIME : Metric.LONGEST_STALL;
        }
        List<String> known = Stream.of(Metric.values()).map(Metric::toString).toList();
        Metric metric = Stream.of(Metric.values())
                .filter(any -> any.toString().equals(given))
                .findFirst()
                .orElseThrow(() -> Names.unknown(field.path(), "metric", given, known));
        if (hasGoal && metric != Metric.COMPLETION_TIME) {
            throw field.refuse(algorithm + " serves no requests", "use completionTime");
        }
        if (!hasGoal && metric == Metric.COMPLETION_TIME) {
            throw field.refuse(algorithm + " has no goal to complete", "use longestStall, p99 or p50");
        }
        return metric;
    }

    private static List<CheckPlan.Kind> kinds(
            Field field, @Nullable List<String> given, ExperimentPlan experiment, boolean hasGoal) {
        if (given == null || given.isEmpty()) {
            return List.of();
        }
        if (experiment.replicas() < 2 || (!hasGoal && experiment.tolerate() == 0)) {
            throw field.refuse("every fault would leave this cluster without a quorum", "add replicas");
        }
        return field
                .each(given, (entry, kind) -> {
                    if (kind.equals("memory")) {
                        throw entry.refuse("a check cannot draw memory faults", "inject them in an Experiment");
                    }
                    return entry.choice(kind, CheckPlan.Kind.class).orElseThrow();
                })
                .stream()
                .distinct()
                .sorted()
                .toList();
    }

    private static CheckPlan.Quorum quorum(Field field, @Nullable String given, List<CheckPlan.Kind> kinds) {
        CheckPlan.Quorum quorum = field.choice(given, CheckPlan.Quorum.class).orElse(CheckPlan.Quorum.CLIQUE);
        if (quorum == CheckPlan.Quorum.STAR && !kinds.contains(CheckPlan.Kind.PARTITION)) {
            throw field.refuse("only a partition makes a star", "add partition to kinds");
        }
        return quorum;
    }
}

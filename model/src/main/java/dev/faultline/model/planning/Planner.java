package dev.faultline.model.planning;

import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.ExperimentPlan.Plugin;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.Objective;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.plan.Workload;
import dev.faultline.model.spec.ExperimentSpec;
import dev.faultline.model.spec.FaultScheduleSpec;
import dev.faultline.model.spec.ObjectivesSpec;
import dev.faultline.model.spec.PluginSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks an Experiment with its FaultSchedule, and fills in the defaults. It throws {@link BadInput} at the first
 * mistake; fields under {@code spec.faults} are the schedule's, and all others the experiment's.
 */
public final class Planner {
    private static final Duration WARMUP = Duration.ofSeconds(5);
    private static final Duration DRAIN = Duration.ofSeconds(10);

    private final PluginRules plugins;
    private final LongSupplier seeds;
    private final Consumer<RunPlan> engineCheck;

    public Planner(PluginRules plugins) {
        this(plugins, Planner::randomSeed);
    }

    /** Takes the seed of an experiment that gives none from {@code seeds}. */
    public Planner(PluginRules plugins, LongSupplier seeds) {
        this(plugins, seeds, Engines::checkForItsEngine);
    }

    private Planner(PluginRules plugins, LongSupplier seeds, Consumer<RunPlan> engineCheck) {
        this.plugins = plugins;
        this.seeds = seeds;
        this.engineCheck = engineCheck;
    }

    /** A planner for a backend that has only the userspace engine. {@code where} is as in "in the simulator". */
    public Planner withoutNetem(String where) {
        return new Planner(plugins, seeds, plan -> Engines.checkWithoutNetem(plan, where));
    }

    /** A planner for the simulator, whose replicas share one JVM. */
    public Planner withoutJvmFields() {
        return new Planner(
                plugins, seeds, engineCheck.andThen(plan -> MemoryPlanner.check(plan, MemoryPlanner::refuseJvmFields)));
    }

    /** One that is short enough to type again. */
    public static long randomSeed() {
        return new SplittableRandom().nextInt(Integer.MAX_VALUE);
    }

    public long drawSeed() {
        return seeds.getAsLong();
    }

    /** A planner that gives this seed to all experiments that have none. */
    public Planner withSeed(long seed) {
        return new Planner(plugins, () -> seed, engineCheck);
    }

    /** Plans a run. {@code schedule} is the one that the experiment names, or null if there is no such schedule. */
    public RunPlan plan(String name, ExperimentSpec experiment, @Nullable FaultScheduleSpec schedule) {
        RunPlan plan =
                withFaults(experiment(name, experiment, seeds, experiment.wantsVmi(schedule)), experiment, schedule);
        if (plan.hasMemoryFault() && !plan.experiment().vmi()) {
            throw new BadInput(
                    "spec.vmi.enabled",
                    "is false, but the schedule has a memory fault",
                    "set it to true, or remove it");
        }
        return plan;
    }

    /** Plans what a running experiment becomes. It keeps its seed, and refuses a change that it cannot follow. */
    public RunPlan edit(RunPlan running, ExperimentSpec experiment, @Nullable FaultScheduleSpec schedule) {
        ExperimentPlan before = running.experiment();
        Boolean vmi = experiment.vmi() == null ? null : experiment.vmi().enabled();
        ExperimentPlan after =
                experiment(before.name(), experiment, before::seed, Objects.requireNonNullElse(vmi, before.vmi()));
        LiveChanges.check(before, after);
        return withFaults(after, experiment, schedule);
    }

    /** Checks a schedule that no experiment names, as far as that is possible. */
    public List<Fault> faults(FaultScheduleSpec schedule) {
        return new FaultPlanner(Cluster.ANY, Optional::empty).plan(schedule);
    }

    /** Checks the load alone, which takes no plug-in. */
    public static Workload workload(ExperimentSpec spec) {
        return WorkloadPlanner.plan(Field.SPEC.in("workload"), spec.workload());
    }

    public static BadInput missingSchedule(String name) {
        return new BadInput(
                "spec.faultSchedule",
                "there is no FaultSchedule " + Names.quote(name),
                "add it, or name the file that holds it as well");
    }

    /** Refuses a live edit of a field that may not change. */
    public static BadInput fixed(String field, String undo) {
        return new BadInput(field, "cannot change while the run goes on", undo + ", or start a new run");
    }

    private RunPlan withFaults(ExperimentPlan experiment, ExperimentSpec spec, @Nullable FaultScheduleSpec schedule) {
        var plan = new RunPlan(experiment, faults(experiment, spec, schedule));
        MemoryPlanner.check(plan, fault -> plugins.checkMemoryFault(experiment, fault));
        plugins.checkGenerators(experiment);
        engineCheck.accept(plan);
        return plan;
    }

    private List<Fault> faults(ExperimentPlan plan, ExperimentSpec spec, @Nullable FaultScheduleSpec schedule) {
        if (spec.faultSchedule() == null) {
            return List.of();
        }
        if (schedule == null) {
            throw missingSchedule(spec.faultSchedule());
        }
        Plugin algorithm = plan.algorithm();
        boolean hasLeader = plugins.algorithm(algorithm.name(), Map.of()).hasLeader();
        var cluster = new Cluster(
                plan.replicas(),
                plan.tolerate(),
                hasLeader,
                Optional.of(plan.network().regions()));
        var faults = new FaultPlanner(cluster, () -> Optional.of(plugins.messageTypes(algorithm.name())));
        return faults.plan(schedule);
    }

    private ExperimentPlan experiment(String name, ExperimentSpec spec, LongSupplier defaultSeed, boolean vmi) {
        Field field = Field.SPEC;

        PluginSpec algorithmSpec = field.in("algorithm").required(spec.algorithm(), "add algorithm: {name: minbft}");
        String algorithmName =
                field.in("algorithm.name").required(algorithmSpec.name(), "name one that faultline list shows");
        PluginRules.Algorithm algorithm =
                plugin(field.in("algorithm"), algorithmName, algorithmSpec, plugins::algorithm);
        Cluster cluster = Cluster.of(spec, algorithm);
        PodsPlanner.check(spec.pods());
        if (algorithm.hasGoal()) {
            refuseRequests(spec, algorithmName);
        }
        Workload workload = algorithm.hasGoal() ? Workload.NONE : workload(spec);
        return new ExperimentPlan(
                name,
                algorithm.plugin(),
                cluster.replicas(),
                cluster.tolerate(),
                application(field.in("application"), spec.application(), workload.payloadBytes()),
                workload,
                LinkPlanner.network(field.in("network"), spec.network(), cluster.replicas()),
                spec.storage() != null && Boolean.TRUE.equals(spec.storage().sync()),
                vmi,
                field.in("warmup").duration(spec.warmup()).orElse(algorithm.hasGoal() ? Duration.ZERO : WARMUP),
                field.in("duration").positiveDuration(spec.duration(), "to run until stopped"),
                field.in("drain").duration(spec.drain()).orElse(DRAIN),
                Boolean.TRUE.equals(spec.stop()),
                spec.seed() == null ? defaultSeed.getAsLong() : spec.seed(),
                spec.objectives() == null ? List.of() : objectives(field.in("objectives"), spec.objectives()),
                Optional.ofNullable(spec.simulation()).map(ExperimentSpec.Simulation::costs));
    }

    private Plugin application(Field field, @Nullable PluginSpec given, int payloadBytes) {
        PluginSpec spec = Objects.requireNonNullElse(given, new PluginSpec(null, null));
        return plugin(
                field,
                Objects.requireNonNullElse(spec.name(), "noop"),
                spec,
                (name, parameters) -> plugins.application(name, parameters, payloadBytes));
    }

    private static void refuseRequests(ExperimentSpec spec, String protocol) {
        String cause = protocol + " serves no requests";
        Field.SPEC.in("application").forbid(spec.application(), cause, "remove it");
        Field.SPEC.in("workload").forbid(spec.workload(), cause, "remove it");
        Field.SPEC.in("warmup").forbid(spec.warmup(), cause, "remove it");
        Field.SPEC.in("objectives").forbid(spec.objectives(), cause, "remove it");
    }

    private static <T> T plugin(
            Field field, String name, PluginSpec spec, BiFunction<String, Map<String, String>, T> rules) {
        var parameters = new LinkedHashMap<String, String>();
        if (spec.parameters() != null) {
            spec.parameters().forEach((key, value) -> {
                if (value != null) {
                    parameters.put(key, field.in("parameters").in(key).text(value));
                }
            });
        }
        try {
            return rules.apply(name, parameters);
        } catch (BadInput refusal) {
            throw refusal.at(field.in(refusal.field()).path());
        }
    }

    private static List<Objective> objectives(Field field, ObjectivesSpec spec) {
        var objectives = new ArrayList<Objective>();
        field.in("p50").duration(spec.p50()).map(Objective.P50::new).ifPresent(objectives::add);
        field.in("p99").duration(spec.p99()).map(Objective.P99::new).ifPresent(objectives::add);
        field.in("longestStall")
                .duration(spec.longestStall())
                .map(Objective.LongestStall::new)
                .ifPresent(objectives::add);
        field.in("recovery")
                .duration(spec.recovery())
                .map(Objective.Recovery::new)
                .ifPresent(objectives::add);
        field.in("leaderChanges")
                .whole(spec.leaderChanges(), 0, Integer.MAX_VALUE)
                .map(Objective.LeaderChanges::new)
                .ifPresent(objectives::add);
        field.in("throughput")
                .number(spec.throughput(), 0, Limits.HIGHEST_RATE)
                .map(Objective.Throughput::new)
                .ifPresent(objectives::add);
        return List.copyOf(objectives);
    }
}

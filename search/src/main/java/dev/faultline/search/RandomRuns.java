package dev.faultline.search;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.core.Catalog;
import dev.faultline.core.Node;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.PlanWriter;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.status.Symptom;
import dev.faultline.simulator.CostModel;
import dev.faultline.simulator.Player;
import dev.faultline.simulator.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** The runs of a check. Run i depends on nothing but the plan, the costs and i, so any process can make it. */
public final class RandomRuns {

    private static final int PILOT_RUNS = 9;

    private final CheckPlan plan;
    private final CostModel costs;
    private final Player player;
    private final Planner planner;
    private final Optional<Episodes.Stage> stage;
    private final List<String> hangs = new CopyOnWriteArrayList<>();

    public RandomRuns(CheckPlan plan, Bench bench, CostModel costs) {
        this.plan = plan;
        this.costs = costs;
        player = bench.player();
        planner = new Planner(bench.catalog());
        stage = plan.kinds().isEmpty() ? Optional.empty() : Optional.of(stage(bench.catalog()));
    }

    /** Searches these runs, until a handler hangs. */
    public void search(List<Integer> runs, Cores cores, ObjIntConsumer<Sample> results) {
        cores.first(runs, run -> {
            Sample sample = sample(trace(run));
            results.accept(sample, run);
            return sample.defect() == Symptom.HUNG;
        });
    }

    Player player() {
        return player;
    }

    public CostModel costs() {
        return costs;
    }

    long seed(int run) {
        return plan.seed() + run;
    }

    Trace trace(int run) {
        var faults = new ArrayList<>(plan.template().faults());
        stage.ifPresent(present -> faults.addAll(draw(present, seed(run))));
        return trace(run, faults);
    }

    Sample sample(Trace trace) {
        return sample(trace, Node.NEVER);
    }

    private Sample sample(Trace trace, long giveUpNs) {
        Sample sample = Sample.of(player.run(trace, giveUpNs), plan.metric());
        if (sample.defect() == Symptom.HUNG) {
            hangs.add(sample.detail());
        }
        return sample;
    }

    /** The stack of each handler that has not returned so far, in any run made here. */
    List<String> hangs() {
        return List.copyOf(hangs);
    }

    /** Whether the run is within the bounds. It is cut short once it cannot be. */
    boolean isNormal(Trace trace, Bounds bounds) {
        boolean grows =
                plan.metric() == CheckPlan.Metric.LONGEST_STALL || plan.metric() == CheckPlan.Metric.COMPLETION_TIME;
        Long max = bounds.max();
        return bounds.judge(sample(trace, grows && max != null ? max : Node.NEVER))
                .isEmpty();
    }

    /** Whether the fault is none of the template's own. */
    boolean isDrawn(Fault fault) {
        return !plan.template().faults().contains(fault);
    }

    private Trace trace(int run, List<Fault> faults) {
        return Trace.of(new RunPlan(plan.template().experiment().withSeed(seed(run)), faults), costs, plan.maxSteps());
    }

    private List<Fault> draw(Episodes.Stage present, long seed) {
        String schedule = "{apiVersion: %s, kind: FaultSchedule, metadata: {name: drawn}, spec: {faults: %s}}"
                .formatted(PlanWriter.API_VERSION, Episodes.draw(present, seed));
        return Objects.requireNonNull(Resources.parse(Source.of("the faults of seed " + seed, schedule))
                .unusedSchedules(planner)
                .get("drawn"));
    }

    private Episodes.Stage stage(Catalog catalog) {
        ExperimentPlan experiment = plan.template().experiment();
        List<String> messageTypes = catalog.messageTypes(experiment.algorithm().name());
        if (experiment.hasGoal()) {
            return new Episodes.Stage(
                    plan, experiment.replicas() / 2, false, true, messageTypes, usualCompletion(), false);
        }
        AlgorithmProvider<?> algorithm =
                catalog.algorithmNamed(experiment.algorithm().name());
        return new Episodes.Stage(
                plan,
                experiment.tolerate(),
                algorithm.hasLeader(),
                algorithm.faultModel().toleratesLies(),
                messageTypes,
                experiment.duration().orElseThrow(),
                true);
    }

    /** A fault that came later would find the goal reached. */
    private Duration usualCompletion() {
        long[] times = IntStream.range(0, PILOT_RUNS)
                .mapToObj(run -> sample(trace(run, plan.template().faults())))
                .takeWhile(sample -> sample.defect() != Symptom.HUNG)
                .mapToLong(Sample::atLeastNs)
                .sorted()
                .toArray();
        return Duration.ofNanos(times.length == 0 ? 0 : Bounds.quantile(times, 0.5));
    }
}

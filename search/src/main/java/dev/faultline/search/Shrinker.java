package dev.faultline.search;

import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.status.Symptom;
import dev.faultline.simulator.CostModel;
import dev.faultline.simulator.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Removes, narrows and shortens the faults of a run for as long as it keeps its symptom. */
final class Shrinker {
    /** To remove a fault shifts all that follows it, so what is left may need another seed to show the same. */
    private static final int SEEDS_PER_REMOVAL = 4;

    /** Faults that show the symptom with so many other seeds must keep doing so, or they shrink to one seed's bad luck. */
    private static final int WITNESSES = 3;

    private static final int SEEDS_UNDER_LOAD = 20;

    /** Such runs are short, and their races rare. */
    private static final int SEEDS_FOR_A_GOAL = 2_000;

    private final RandomRuns runs;
    private final Bounds bounds;
    private final Cores cores;
    private final Symptom symptom;
    private final Duration end;

    /** A slow run is not shortened right down to the bound, or real processes would show it only by luck. */
    private final long clearlySlow;

    Shrinker(RandomRuns runs, Bounds bounds, Cores cores, Trace anomaly, Findings.Suspect suspect) {
        this.runs = runs;
        this.bounds = bounds;
        this.cores = cores;
        symptom = suspect.symptom();
        end = anomaly.plan()
                .experiment()
                .duration()
                .orElse(Duration.ofNanos(suspect.sample().endNs()));
        long max = symptom == Symptom.SLOW ? Objects.requireNonNull(bounds.max()) : 0;
        clearlySlow = Math.min(max + max / 2, (max + suspect.sample().atLeastNs()) / 2);
    }

    /** No one step makes the result smaller. */
    Trace shrink(Trace anomaly) {
        boolean reliable = repeats(anomaly, WITNESSES) == WITNESSES;
        Predicate<Trace> witnessed =
                trace -> !reliable || IntStream.range(0, WITNESSES).allMatch(other -> showsWithOtherSeed(trace, other));
        Predicate<Trace> keeps = trace -> shows(trace, 0) && witnessed.test(trace);
        Trace least = anomaly;
        while (true) {
            Trace current = least;
            Optional<Trace> smaller = cores.first(removals(current), keeps)
                    .or(() -> cores.first(replacements(current, Simpler::narrower), keeps))
                    .or(() -> cores.first(
                            replacements(current, fault -> Simpler.shorter(fault, end)),
                            trace -> shows(trace, clearlySlow) && witnessed.test(trace)));
            if (smaller.isEmpty()) {
                return least;
            }
            least = smaller.get();
        }
    }

    /** The same under the built-in costs, which need no file, if this or one of the next seeds shows it under those. */
    Trace withoutMeasuredCosts(Trace trace) {
        Trace plain = Trace.of(trace.plan(), CostModel.BUILT_IN, trace.maxSteps());
        int seeds = trace.plan().experiment().hasGoal() ? SEEDS_FOR_A_GOAL : SEEDS_UNDER_LOAD;
        List<Trace> candidates = IntStream.range(0, seeds)
                .mapToObj(other -> plain.withSeed(trace.seed() + other))
                .toList();
        return cores.first(candidates, candidate -> shows(candidate, 0)).orElse(trace);
    }

    /** How many of so many other seeds show the symptom under the same faults. */
    int repeats(Trace trace, int seeds) {
        return cores.count(seeds, other -> showsWithOtherSeed(trace, other));
    }

    private boolean showsWithOtherSeed(Trace trace, int other) {
        return shows(trace.withSeed(trace.seed() + 1 + other), 0);
    }

    private boolean shows(Trace trace, long atLeastNs) {
        Sample sample = runs.sample(trace);
        return bounds.judge(sample).equals(Optional.of(symptom)) && sample.atLeastNs() >= atLeastNs;
    }

    private static List<Trace> removals(Trace trace) {
        List<Fault> faults = trace.plan().faults();
        var candidates = new ArrayList<Trace>();
        for (int other = 0; other < SEEDS_PER_REMOVAL; other++) {
            for (int index = 0; index < faults.size(); index++) {
                candidates.add(with(trace, Simpler.without(faults, index)).withSeed(trace.seed() + other));
            }
        }
        return candidates;
    }

    private static List<Trace> replacements(Trace trace, Function<Fault, Stream<Fault>> simpler) {
        List<Fault> faults = trace.plan().faults();
        return faults.stream()
                .flatMap(old -> simpler.apply(old)
                        .map(smaller -> faults.stream()
                                .map(fault -> fault.equals(old) ? smaller : fault)
                                .toList()))
                .map(changed -> with(trace, changed))
                .toList();
    }

    private static Trace with(Trace trace, List<Fault> faults) {
        return trace.withPlan(new RunPlan(trace.plan().experiment(), faults));
    }
}

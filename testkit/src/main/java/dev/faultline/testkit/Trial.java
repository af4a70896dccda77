package dev.faultline.testkit;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.core.Catalog;
import dev.faultline.model.BadInput;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.status.Summary;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import dev.faultline.results.RunEvent.Confirmed;
import dev.faultline.results.RunEvent.Measured;
import dev.faultline.results.SafetyCheck;
import dev.faultline.simulator.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One finished simulation, and what its recording shows. */
public final class Trial {
    /** A run in which requests wait this long with none confirmed is cut off, and fails. */
    static final Duration LONGEST_STALL = Duration.ofMinutes(1);

    private static final Set<String> TAMPERING = Set.of("byzantine", "memory");

    private final String file;
    private final BitSet tamperedWith = new BitSet();
    private final List<RunEvent> events = new ArrayList<>();
    private final SafetyCheck safety = new SafetyCheck();
    private final Service service = new Service();

    private Trial(String file) {
        this.file = file;
    }

    /** The text of an experiment's file, from the fields of its spec and from its faults, all in YAML's flow style. */
    public static String file(String spec, List<String> faults) {
        return """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: trial}
                spec: {faultSchedule: trial, %s}
                ---
                apiVersion: faultline.dev/v1alpha1
                kind: FaultSchedule
                metadata: {name: trial}
                spec: {faults: [
                  %s]}
                """.formatted(spec, String.join(",\n  ", faults));
    }

    /** Simulates an experiment that has a duration, with the algorithms and applications on the class path. */
    public static Trial run(String file) {
        return run(file, Catalog.load());
    }

    /** Simulates an experiment that has a duration, with an algorithm that need not be registered. */
    public static Trial run(String file, AlgorithmProvider<?> algorithm) {
        return run(file, new Catalog(List.of(algorithm), Catalog.load().applications()));
    }

    public static Trial run(String file, Catalog catalog) {
        var trial = new Trial(file);
        Simulation simulation = simulate(file, catalog, trial::record);
        while (!simulation.run().ended()) {
            simulation.advance(Duration.ofSeconds(1));
            if (trial.service.hasStalled()) {
                simulation.run().interrupt();
            }
        }
        return trial;
    }

    static Simulation simulate(String file, Catalog catalog, Recorder recorder) {
        RunPlan plan = Resources.parse(Source.of("trial.yaml", file))
                .plan(new Planner(catalog).withoutNetem("in the simulator").withoutJvmFields());
        if (plan.experiment().duration().isEmpty()) {
            throw new BadInput("spec.duration", "the trial would never end", "give a duration");
        }
        return new Simulation(plan, catalog.deploy(plan.experiment()), recorder);
    }

    private void record(RunEvent event) {
        events.add(event);
        service.record(event);
        // A run's own check lets a wiped replica lie. It runs the same code as the others, so here it must agree too.
        if (!(event instanceof RunEvent.Distrusted distrusted) || tamperedWith.get(distrusted.replica())) {
            safety.record(event);
        }
        if (event instanceof RunEvent.FaultFired fault && TAMPERING.contains(fault.kind())) {
            fault.replicas().forEach(tamperedWith::set);
            all(RunEvent.Distrusted.class)
                    .filter(earlier -> tamperedWith.get(earlier.replica()))
                    .forEach(safety::record);
        }
    }

    /** Empty if safety held, nothing threw, and every request was confirmed. */
    public Optional<String> problem() {
        Optional<String> unsafe = Optional.ofNullable(safety.verdict().detail())
                .map(detail ->
                        "Safety is " + safety.verdict().safety().name().toLowerCase(Locale.ROOT) + ". " + detail);
        return safety.verdict().safety() == Summary.Safety.VIOLATED
                ? unsafe
                : service.problem().or(() -> unsafe);
    }

    /** Throws an {@link AssertionError} with the {@link #problem} and the file. */
    public Trial assertPassed() {
        Optional<String> problem = problem();
        return require(problem.isEmpty(), problem.orElse(""));
    }

    Trial require(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError(withFile(otherwise, file));
        }
        return this;
    }

    static String withFile(String problem, String file) {
        return problem.stripTrailing() + "\n`faultline run FILE --backend sim` repeats the run from this file:\n\n"
                + file;
    }

    /** The recorded events of one type, in order. */
    public <E extends RunEvent> Stream<E> all(Class<E> type) {
        return events.stream().filter(type::isInstance).map(type::cast);
    }

    /** Of the confirmed requests after the warm-up, sorted. */
    public List<Duration> latencies() {
        return latenciesNs().mapToObj(Duration::ofNanos).toList();
    }

    private LongStream latenciesNs() {
        return all(Confirmed.class)
                .flatMapToLong(done ->
                        LongStream.of(done.intendedNs()).filter(at -> at >= 0).map(at -> done.atNs() - at))
                .sorted();
    }

    /** The latency that this many percent of {@link #latencies} do not exceed; 100 gives the longest. */
    public Duration percentile(int percent) {
        long[] latencies = latenciesNs().toArray();
        return Duration.ofNanos(latencies[(int) Math.max(0, Math.ceilDiv((long) latencies.length * percent, 100) - 1)]);
    }

    /** The leaders that a majority reported, in order. */
    public List<Integer> leaders() {
        return all(RunEvent.LeaderSeen.class)
                .flatMap(seen -> seen.leader().stream().boxed())
                .toList();
    }

    /** The highest value of a metric or a cell at any replica. */
    public long peak(String metric) {
        return all(Measured.class)
                .filter(sample -> sample.name().equals(metric))
                .mapToLong(Measured::value)
                .max()
                .orElseThrow(() -> new IllegalArgumentException("no replica reported a metric called " + metric));
    }
}

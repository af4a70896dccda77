package dev.faultline.testkit;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.Parameter;
import dev.faultline.api.Provider;
import dev.faultline.core.Catalog;
import dev.faultline.core.ParameterText;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The random-fault test. Each seed draws a cluster, parameters, a load, links and faults, and simulates them. Safety must
 * hold throughout, no handler may throw, and once the faults have healed every request must be confirmed.
 *
 * <pre>{@code
 * @Test
 * void survivesRandomFaults() {
 *     RandomFaults.of(new MyAlgorithm()).check();
 * }
 * }</pre>
 *
 * Seeds run on all cores at once, so a provider must keep no state of its own.
 */
public final class RandomFaults {
    public static final int DEFAULT_SEEDS = 300;
    private static final int MOST_FAILURES_LISTED = 10;

    /** A seed that fails, why, and the experiment that it drew. */
    public record Failure(long seed, String problem, String file) {
        /** All three, for a reader. */
        public String report() {
            return "Seed " + seed + " fails. " + Trial.withFile(problem, file);
        }

        /** One line. The second line of a stack trace's report is the exception. */
        public String headline() {
            return "Seed " + seed + " fails. "
                    + String.join(": ", problem.lines().limit(2).toList());
        }
    }

    private final AlgorithmProvider<?> algorithm;
    private final Map<String, List<String>> choices = new HashMap<>();
    private final Set<FaultKind> kinds = EnumSet.allOf(FaultKind.class);
    private List<ApplicationProvider> applications = Catalog.load().applications();
    private long firstSeed = 1;
    private long seeds = DEFAULT_SEEDS;

    private RandomFaults(AlgorithmProvider<?> algorithm) {
        this.algorithm = algorithm;
    }

    public static RandomFaults of(AlgorithmProvider<?> algorithm) {
        return new RandomFaults(algorithm);
    }

    /** Runs this application alone, in place of one drawn from those on the class path. */
    public RandomFaults application(ApplicationProvider application) {
        applications = List.of(application);
        return this;
    }

    /**
     * Draws a parameter of the algorithm or the application from these values, spelled as in an Experiment. One value
     * pins it. Other parameters take their default or something smaller.
     */
    public RandomFaults vary(String parameter, Object... values) {
        if (values.length == 0) {
            throw new IllegalArgumentException("give at least one value for " + parameter);
        }
        choices.put(parameter, Stream.of(values).map(ParameterText::format).toList());
        return this;
    }

    /** Leaves out faults that the algorithm does not claim to survive. */
    public RandomFaults without(FaultKind... excluded) {
        List.of(excluded).forEach(kinds::remove);
        return this;
    }

    /** Runs {@code count} seeds from {@code first} on, in place of 1 to 300. */
    public RandomFaults seeds(long first, long count) {
        if (first < 0 || count < 1 || first > Long.MAX_VALUE - count) {
            throw new BadInput(
                    "cannot run " + count + " seeds from " + first + " on", "give at least one seed, and none below 0");
        }
        firstSeed = first;
        seeds = count;
        return this;
    }

    /** Throws an {@link AssertionError} that names the first seeds that fail, with the file that repeats the first. */
    public void check() {
        List<Failure> failures = failures().limit(MOST_FAILURES_LISTED).toList();
        if (!failures.isEmpty()) {
            throw new AssertionError("The first seeds that fail for %s: %s\n%s"
                    .formatted(
                            algorithm.name(),
                            failures.stream().map(Failure::seed).toList(),
                            failures.getFirst().report()));
        }
    }

    /** In the order of their seeds, which run as the stream is read. */
    public Stream<Failure> failures() {
        refuseUnknownParameters();
        var catalog = new Catalog(List.of(algorithm), applications);
        // Several for each core, so that one slow seed does not leave the other cores idle.
        int ahead = 8 * Runtime.getRuntime().availableProcessors();
        return LongStream.range(firstSeed, firstSeed + seeds)
                .boxed()
                .gather(Gatherers.mapConcurrent(ahead, seed -> attempt(seed, catalog)))
                .mapMulti(Optional::ifPresent);
    }

    /** The experiment that a seed draws. */
    public String file(long seed) {
        return RandomExperiment.file(seed, algorithm, applications, choices, kinds);
    }

    private Optional<Failure> attempt(long seed, Catalog catalog) {
        // A thread dump then tells which seed a handler that never returns is stuck in.
        Thread.currentThread().setName("seed " + seed);
        String file = file(seed);
        return Trial.run(file, catalog).problem().map(problem -> new Failure(seed, problem, file));
    }

    private void refuseUnknownParameters() {
        List<String> known = Stream.<Provider>concat(Stream.of(algorithm), applications.stream())
                .flatMap(provider -> Catalog.parametersOf(provider).stream())
                .map(Parameter::name)
                .toList();
        for (String name : choices.keySet()) {
            if (!known.contains(name)) {
                throw Names.unknown("", "parameter", name, known);
            }
        }
    }
}

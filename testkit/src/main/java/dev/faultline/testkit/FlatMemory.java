package dev.faultline.testkit;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.core.Catalog;
import dev.faultline.model.Quantities;
import dev.faultline.simulator.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.LongStream;

/**
 * Checks that nothing grows under steady load: it weighs all that a simulation holds, the replicas' storage included,
 * and compares the second quarter of the run with the last, field by field.
 */
public final class FlatMemory {
    /** In less, even a log that is cut regularly would seem to grow. */
    public static final Duration SHORTEST = Duration.ofSeconds(20);

    private static final int SAMPLES_PER_QUARTER = 8;

    /** A steady leak is half as large again at the start of the last quarter as at the end of the second. */
    private static final double TOLERATED_GROWTH = 1.25;

    private static final int TOLERATED_BYTES = 8 << 10;

    /** The most that all replicas together held, with their storage, in the second quarter and in the last. */
    public record Peaks(long earlyBytes, long lateBytes) {}

    private FlatMemory() {}

    /**
     * Runs the smallest cluster at 200 requests a second, once whole and once with a replica down.
     *
     * @param span virtual time; the algorithm must have collected garbage by half of it
     * @throws AssertionError that names the fields which grow
     */
    public static Peaks check(AlgorithmProvider<?> algorithm, Duration span) {
        Peaks whole = check(algorithm, span, List.of());
        Peaks reduced = check(algorithm, span, List.of("{name: down, at: 1s, target: {replicas: [0]}, crash: {}}"));
        return new Peaks(
                Math.max(whole.earlyBytes(), reduced.earlyBytes()), Math.max(whole.lateBytes(), reduced.lateBytes()));
    }

    private static Peaks check(AlgorithmProvider<?> algorithm, Duration span, List<String> faults) {
        // A short run needs fast rounds to fill every bounded log. A long one would spend its time on empty rounds.
        String latency = span.toMinutes() < 10 ? "200us" : "2ms";
        String file = Trial.file(
                "algorithm: {name: %s}, seed: 1, warmup: 0s, duration: %s,\n  workload: {rate: 200}, network: {latency: %s}"
                        .formatted(RandomExperiment.scalar(algorithm.name()), Quantities.formatDuration(span), latency),
                faults);
        var service = new Service();
        Simulation simulation = Trial.simulate(
                file, new Catalog(List.of(algorithm), Catalog.load().applications()), service);
        Duration quarter = span.dividedBy(4);
        simulation.advance(quarter);
        List<Map<String, Long>> early = weigh(simulation, quarter);
        simulation.advance(quarter);
        List<Map<String, Long>> late = weigh(simulation, quarter);
        while (!simulation.run().ended()) {
            simulation.advance(quarter);
        }
        Optional<String> problem = service.problem().or(() -> growth(early, late));
        if (problem.isPresent()) {
            throw new AssertionError(Trial.withFile(problem.get(), file));
        }
        return new Peaks(peak(early), peak(late));
    }

    private static List<Map<String, Long>> weigh(Simulation simulation, Duration quarter) {
        var samples = new ArrayList<Map<String, Long>>();
        for (int i = 0; i < SAMPLES_PER_QUARTER; i++) {
            simulation.advance(quarter.dividedBy(SAMPLES_PER_QUARTER));
            samples.add(RetainedSize.byField(simulation));
        }
        return samples;
    }

    /** Logs fill and are cut, so the least of the late samples is set against the most of the early ones. */
    private static Optional<String> growth(List<Map<String, Long>> early, List<Map<String, Long>> late) {
        var growing = new ArrayList<String>();
        for (String field : new TreeSet<>(late.getLast().keySet())) {
            long before = sizes(early, field).max().orElseThrow();
            long after = sizes(late, field).min().orElseThrow();
            if (after > TOLERATED_GROWTH * before + TOLERATED_BYTES) {
                growing.add("%s from %d KiB to %d KiB".formatted(field, before >> 10, after >> 10));
            }
        }
        return growing.isEmpty()
                ? Optional.empty()
                : Optional.of("Memory grows under steady load: " + String.join(", ", growing) + ".");
    }

    private static LongStream sizes(List<Map<String, Long>> samples, String field) {
        return samples.stream().mapToLong(sample -> sample.getOrDefault(field, 0L));
    }

    private static long peak(List<Map<String, Long>> samples) {
        return samples.stream()
                .mapToLong(sample ->
                        sample.values().stream().mapToLong(Long::longValue).sum())
                .max()
                .orElseThrow();
    }
}

package dev.faultline.cli;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.core.Catalog;
import dev.faultline.model.Names;
import dev.faultline.model.Quantities;
import dev.faultline.testkit.FlatMemory;
import dev.faultline.testkit.RandomFaults;
import dev.faultline.testkit.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "test",
        description = "Test an algorithm in simulation under random faults, and print the seeds that fail.",
        sortOptions = false)
final class TestCommand implements Callable<Integer> {
    private static final int FAILED = 1;

    private final Terminal terminal;

    @Parameters(paramLabel = "ALGORITHM", description = "A name that `faultline list` shows.")
    String name = "";

    @Option(
            names = "--seeds",
            paramLabel = "COUNT",
            description = "How many seeds to run (300; none if --scenarios or --memory is given).")
    @Nullable
    Long seeds;

    @Option(names = "--first-seed", paramLabel = "SEED", description = "The seed to start with (1).")
    @Nullable
    Long firstSeed;

    @Option(
            names = "--vary",
            paramLabel = "PARAMETER=VALUE,...",
            description = "Draw a parameter from these values only.")
    Map<String, String> choices = new LinkedHashMap<>();

    @Option(names = "--scenarios", description = "Run the scenarios that every built-in algorithm passes.")
    boolean scenarios;

    @Option(
            names = "--memory",
            paramLabel = "SPAN",
            description = "Check that memory and storage stay flat over this much virtual time, such as 1h.")
    @Nullable
    String memory;

    TestCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        AlgorithmProvider<?> algorithm = Catalog.load().algorithmNamed(name);
        Optional<Duration> span = Optional.ofNullable(memory).map(Quantities::parseDuration);
        boolean passed = true;
        if (seeds != null || firstSeed != null || !choices.isEmpty() || (!scenarios && span.isEmpty())) {
            passed = runSeeds(algorithm);
        }
        for (Scenario scenario : scenarios ? List.of(Scenario.values()) : List.<Scenario>of()) {
            passed &= report(Names.spelling(scenario).replace('_', ' '), () -> {
                scenario.check(algorithm);
                return "passed";
            });
        }
        if (span.isPresent()) {
            passed &= report("memory", () -> {
                FlatMemory.Peaks peaks = FlatMemory.check(algorithm, span.get());
                return "flat; the whole simulation held at most %d KiB in the second quarter and %d KiB in the last"
                        .formatted(peaks.earlyBytes() >> 10, peaks.lateBytes() >> 10);
            });
        }
        return passed ? 0 : FAILED;
    }

    private boolean runSeeds(AlgorithmProvider<?> algorithm) {
        long first = Objects.requireNonNullElse(firstSeed, 1L);
        long count = Objects.requireNonNullElse(seeds, (long) RandomFaults.DEFAULT_SEEDS);
        RandomFaults test = RandomFaults.of(algorithm).seeds(first, count);
        choices.forEach((parameter, values) -> test.vary(parameter, (Object[]) values.split(",")));
        var failed = new ArrayList<Long>();
        test.failures().forEach(failure -> {
            print(
                    failed.isEmpty()
                            ? failure.report()
                            : "Seed " + failure.seed() + " fails. "
                                    + failure.problem().lines().limit(2).collect(Collectors.joining(": ")));
            failed.add(failure.seed());
        });
        print("seeds %d to %d: %s"
                .formatted(
                        first,
                        first + count - 1,
                        failed.isEmpty()
                                ? "passed"
                                : failed.size() + " failed; --first-seed SEED --seeds 1 shows one in full"));
        return failed.isEmpty();
    }

    private boolean report(String what, Supplier<String> check) {
        try {
            print(what + ": " + check.get());
            return true;
        } catch (AssertionError failure) {
            print(what + ": failed. " + failure.getMessage());
            return false;
        }
    }

    /** At once, since a long test may be interrupted. */
    private void print(String line) {
        terminal.println(line);
        terminal.flush();
    }
}

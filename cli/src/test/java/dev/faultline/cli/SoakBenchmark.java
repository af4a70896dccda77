package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.model.status.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@code soak.yaml} on real processes for {@code -Dminutes}, and judges each process that lasts throughout. The
 * first third of the run is for compiling and for filling buffers; the last may hold little more than the second.
 */
class SoakBenchmark {
    private static final int MINUTES = Integer.getInteger("minutes", 30);
    private static final String ALGORITHM = System.getProperty("algorithm", "pbft");
    private static final String FILE = Outcome.ROOT + "/cli/src/test/resources/soak.yaml";

    /** The command, the injector, the supervisors, and the three replicas that are never killed. */
    private static final int LASTING = 6;

    private record Sample(int minute, double liveHeapMib, double residentMib, double threadsAndFiles) {}

    private record Measure(String name, ToDoubleFunction<Sample> value, double mostGrowth) {}

    private static final List<Measure> MEASURES = List.of(
            new Measure("live heap, MiB", Sample::liveHeapMib, 1),
            new Measure("resident, MiB", Sample::residentMib, 16),
            new Measure("threads and open files", Sample::threadsAndFiles, 4));

    private final Map<String, List<Sample>> samples = new TreeMap<>();

    @TempDir
    Path folder;

    @Test
    void memoryStaysFlatUnderEveryKindOfFault() throws Exception {
        Summary summary;
        String duration = "duration=" + MINUTES + "m";
        try (var run = new Faultline(
                folder, List.of(), "run", FILE, "--set", duration, "--set", "algorithm.name=" + ALGORITHM, "--json")) {
            for (int minute = 0; minute < MINUTES; minute++) {
                // The same point of each cycle, where no fault is on.
                run.awaitSecond(60 * minute + 52);
                sample(run, minute);
            }
            summary = run.finish().exited(0).summary();
        }
        System.out.printf(
                "%s, %d faults, seed %d%n", summary.requests(), summary.faults().size(), summary.seed());
        samples.values().removeIf(series -> series.size() < MINUTES * 0.9);
        SoftAssertions.assertSoftly(softly -> samples.forEach((process, series) -> {
            for (Measure measure : MEASURES) {
                double middle = least(series, 1, measure);
                double last = least(series, 2, measure);
                System.out.printf("%-18s %-24s %7.2f %7.2f%n", process, measure.name(), middle, last);
                softly.assertThat(last - middle)
                        .as("growth of %s: %s, in %s", process, measure.name(), series)
                        .isLessThanOrEqualTo(measure.mostGrowth());
            }
        }));
        assertThat(samples).hasSize(LASTING);
        assertThat(summary.requests().unconfirmed()).isZero();
        assertThat(summary.faults()).hasSizeGreaterThan(9 * MINUTES);
    }

    private void sample(Faultline run, int minute) {
        for (Footprint jvm : Footprint.of(run)) {
            try {
                double resident = jvm.residentMib();
                double handles = jvm.threadsAndFiles();
                var sample = new Sample(minute, jvm.liveHeapMib(), resident, handles);
                samples.computeIfAbsent(jvm.name(), _ -> new ArrayList<>()).add(sample);
                System.err.println(jvm.name() + " " + sample);
            } catch (IOException e) {
                System.err.println("a process gave no sample: " + e);
            }
        }
    }

    /** Logs fill and are cut, but a leak raises the floor. */
    private static double least(List<Sample> series, int third, Measure measure) {
        return series.stream()
                .filter(sample -> 3 * sample.minute() / MINUTES == third)
                .mapToDouble(measure.value())
                .min()
                .orElseThrow();
    }
}

package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.model.status.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@code soak.yaml} on real processes for 30 minutes, and judges each process that lasts throughout. The first ten
 * are for compiling and for filling buffers.
 */
class SoakBenchmark {
    private static final int MINUTES = 30;
    private static final String FILE = Outcome.ROOT + "/cli/src/test/resources/soak.yaml";

    /** The command, the injector, the supervisors, and the three replicas that are never killed. */
    private static final int LASTING = 6;

    /** Logs fill and are cut, but a leak raises the floor. So each figure is the least of this many minutes. */
    private static final int WINDOW = 3;

    private interface Gauge {
        double read(Footprint jvm) throws IOException;
    }

    /** Compares the windows that begin at two minutes of the run. Each map is by process. */
    private record Measure(
            String name,
            Gauge gauge,
            int earlyMinute,
            int lateMinute,
            double mostGrowth,
            Map<String, Double> early,
            Map<String, Double> late) {

        Measure(String name, Gauge gauge, int earlyMinute, int lateMinute, double mostGrowth) {
            this(name, gauge, earlyMinute, lateMinute, mostGrowth, new TreeMap<>(), new TreeMap<>());
        }

        void sample(Footprint jvm, int minute) throws IOException {
            int since = minute - (minute < lateMinute ? earlyMinute : lateMinute);
            if (since >= 0 && since < WINDOW) {
                (minute < lateMinute ? early : late).merge(jvm.name(), gauge.read(jvm), Math::min);
            }
        }

        List<String> lasting() {
            return early.keySet().stream().filter(late::containsKey).toList();
        }
    }

    /** No collection is forced between the windows of resident memory, since that would hide garbage that piles up. */
    private final List<Measure> measures = List.of(
            new Measure("live heap, MiB", Footprint::liveHeapMib, 10, 27, 1),
            new Measure("live objects", Footprint::liveObjects, 10, 27, 20_000),
            new Measure("peak resident, MiB", Footprint::peakResidentMib, 13, 26, 16),
            new Measure("threads and open files", Footprint::threadsAndFiles, 10, 27, 4));

    @TempDir
    Path folder;

    @Test
    void memoryStaysFlatUnderEveryKindOfFault() throws Exception {
        Summary summary;
        try (var run = new Faultline(folder, List.of(), "run", FILE, "--set", "duration=" + MINUTES + "m", "--json")) {
            for (int minute = 0; minute < MINUTES; minute++) {
                // The same point of each cycle, where no fault is on.
                run.awaitSecond(60 * minute + 52);
                sample(run, minute);
            }
            summary = run.finish().exited(0).summary();
        }

        System.out.printf(
                "%s, %d faults, seed %d%n", summary.requests(), summary.faults().size(), summary.seed());
        var softly = new SoftAssertions();
        for (Measure measure : measures) {
            softly.assertThat(measure.lasting()).hasSize(LASTING);
            for (String process : measure.lasting()) {
                double early = measure.early().get(process);
                double late = measure.late().get(process);
                System.out.printf("%-24s %-18s %7.2f %7.2f%n", measure.name(), process, early, late);
                softly.assertThat(late - early)
                        .as("growth of %s: %s", process, measure.name())
                        .isLessThanOrEqualTo(measure.mostGrowth());
            }
        }
        softly.assertAll();
        assertThat(summary.requests().unconfirmed()).isZero();
        assertThat(summary.faults()).hasSizeGreaterThan(9 * MINUTES);
    }

    private void sample(Faultline run, int minute) {
        for (Footprint jvm : Footprint.of(run)) {
            try {
                for (Measure measure : measures) {
                    measure.sample(jvm, minute);
                }
            } catch (IOException e) {
                System.out.println("A process gave no sample, as one that is killed does: "
                        + e.getMessage().lines().findFirst().orElse(""));
            }
        }
        System.out.printf("minute %d of %d%n", minute + 1, MINUTES);
    }
}

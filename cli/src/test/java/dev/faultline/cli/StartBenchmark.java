package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How long a user waits for {@code ./faultline}, as medians. It needs the machine to itself. */
class StartBenchmark {
    private static final int RUNS = 5;

    @TempDir
    Path folder;

    @Test
    void theFirstRequestIsConfirmedSoonAfterRun() throws Exception {
        assertThat(median("from run to the first confirmation, at most", this::timeRun))
                .isLessThan(Duration.ofSeconds(3));
    }

    @Test
    void validateAnswersAtOnce() throws Exception {
        assertThat(median("validate", _ -> timeValidate())).isLessThan(Duration.ofMillis(500));
    }

    /** Too long by the time that the progress takes to show that the clock runs, which is up to 150 ms. */
    private Duration timeRun(int number) throws IOException, InterruptedException {
        Path file = Files.writeString(folder.resolve("four.yaml"), """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: four}
                spec: {algorithm: {name: pbft}, replicas: 4, warmup: 0s, duration: 500ms}
                """);
        Path out = folder.resolve("run-" + number);
        long begun = System.nanoTime();
        Process run = start("run", file.toString(), "--out", out.toString());
        assertThat(run.inputReader().lines().anyMatch(line -> line.contains("faults -")))
                .isTrue();
        long clockRuns = System.nanoTime() - begun;
        assertThat(run.waitFor()).isZero();
        return Duration.ofNanos(clockRuns
                + Faultline.row(out, "SELECT min(confirmed_ns) AS ns FROM requests")
                        .get("ns")
                        .longValue());
    }

    private static Duration timeValidate() throws IOException, InterruptedException {
        long begun = System.nanoTime();
        assertThat(start("validate", Outcome.ROOT + "/examples/quickstart.yaml").waitFor())
                .isZero();
        return Duration.ofNanos(System.nanoTime() - begun);
    }

    /** As a user does, without the options that make the tests' JVMs start sooner. */
    private static Process start(String... args) throws IOException {
        return new ProcessBuilder(Stream.concat(Stream.of(Outcome.ROOT + "/faultline"), Stream.of(args))
                        .toList())
                .redirectErrorStream(true)
                .start();
    }

    private interface Timed {
        Duration take(int number) throws IOException, InterruptedException;
    }

    private static Duration median(String what, Timed timed) throws IOException, InterruptedException {
        assertThat(start("--version").waitFor()).as("the build").isZero();
        List<Duration> times = new ArrayList<>();
        for (int number = 0; number < RUNS; number++) {
            times.add(timed.take(number));
        }
        times.sort(null);
        System.out.println(what + ": " + times.stream().map(Duration::toMillis).toList() + " ms");
        return times.get(RUNS / 2);
    }
}

package dev.faultline.cli;

import static dev.faultline.cli.Outcome.LIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.faultline.model.status.Summary;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs that ask for more than there is. */
class ExhaustionIT {
    @TempDir
    Path folder;

    @Test
    void tenTimesTheCapacityFitsSmallHeapsAndEveryRequestIsAccountedFor() throws Exception {
        // The links carry 150 requests a second. All that is offered would take 490 MB.
        String[] command = {
            "run",
            LIVE,
            "--out",
            "l'été (2) 100%",
            "--json",
            "--set=application.name=noop",
            "--set=workload={rate: 1500, payloadBytes: 65536}",
            "--set=faults.slow-links.network={bandwidth: 80mbit}",
            "--set=faults.slow-links.at=start",
            "--set=objectives={p99: 1s}",
            "--set=pods.jvmOptions=[-Xmx256m]",
            "--set=warmup=0s",
            "--set=duration=5s",
            "--set=drain=0s"
        };
        Summary summary;
        try (var run = new Faultline(folder, List.of("JDK_JAVA_OPTIONS=-Xmx256m"), command)) {
            summary = run.finish().exited(1).summary();
        }

        assertThat(summary.ending()).isEqualTo(Summary.Ending.COMPLETED);
        assertThat(summary.safety()).isEqualTo(Summary.Safety.HELD);
        assertThat(summary.requests().offered()).isCloseTo(7_500, withinPercentage(6));
        assertThat(summary.requests().confirmed()).isLessThan(800);
        assertThat(summary.latencyMs().p99()).isNull();
        assertThat(summary.warnings()).anyMatch(text -> text.contains("for room to be sent"));
        assertThat(summary.warnings()).noneMatch(text -> text.contains("exited"));
        assertThat(count("l'été (2) 100%")).isEqualTo(summary.requests().offered());
    }

    @Test
    void aDiskThatTakesNoMoreEndsTheRunWithThatCauseAndWhatItTookOpens() throws Exception {
        Faultline.run(folder, "--version"); // Whatever it must build would not fit the limit.
        // A limit on a file's size fails a write as a full disk does, and needs no root.
        List<String> limited = List.of("sh", "-c", "ulimit -f 1000; exec \"$@\"", "sh");
        try (var run = new Faultline(folder, limited, "run", LIVE, "--backend=sim", "--set=duration=1h", "--out=run")) {
            assertThat(run.finish().exited(3).err().lines().toList().getLast())
                    .startsWith("error: run: recording failed (File too large), which ended the run");
        }

        assertThat(count("run")).isPositive();
        assertThat(folder.resolve("run/summary.json")).content().contains("\"abandoned\"", "\"unknown\"");
        assertThat(folder.resolve("run/report.html")).isNotEmptyFile();
    }

    private long count(String result) throws Exception {
        return Faultline.row(folder.resolve(result), "select count(*) as n from requests")
                .get("n")
                .asLong();
    }
}

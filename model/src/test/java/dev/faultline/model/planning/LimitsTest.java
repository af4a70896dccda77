package dev.faultline.model.planning;

import static dev.faultline.model.FakeRules.PLANNER;
import static dev.faultline.model.Samples.FILE;
import static dev.faultline.model.Samples.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.model.BadInput;
import dev.faultline.model.Samples;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each limit is what {@code docs/limits.md} says: input at it is taken, and one more is refused with the limit. */
class LimitsTest {
    @Test
    void ofAnExperiment() throws IOException {
        holds("`replicas`", 128, n -> plan(FILE, "replicas=" + n));
        holds("`workload.rate`", 10_000_000, n -> plan(FILE, "workload.rate=" + n));
        holds("`workload.payloadBytes`", 1_048_576, n -> plan(FILE, "workload.payloadBytes=" + n));
        holds("`workload.concurrency`", 1_000_000, n -> plan(FILE, "workload={concurrency: " + n + "}"));
        holds("`workload.clients`", 1_000_000, n -> plan(FILE, "workload.clients=" + n));
        holds("`workload.generators`", 16, n -> plan(FILE, "workload.generators=" + n));
        holds("`workload.stages`", 10_000, n -> plan(FILE, "workload.stages=" + list(n, "{at: %ds, rate: 1}")));
    }

    @Test
    void ofASchedule() throws IOException {
        String head = FILE.substring(0, FILE.indexOf("    - name: silence"));
        String fault =
                "{name: f%d, at: %<ds, duration: 1s, target: {role: leader}, network: {latency: 1ms, loss: 1%%}}";

        holds("faults in a schedule", 10_000, n -> plan(head + "    " + list(n, fault)));
    }

    @Test
    void ofACampaign() throws IOException {
        String campaign = """
                apiVersion: faultline.dev/v1alpha1
                kind: Campaign
                metadata: {name: wide}
                spec: {template: {algorithm: {name: minbft}, duration: 1s}, repetitions: 1, matrix: {workload.rate: RATES}}
                """;

        holds(
                "runs of a campaign",
                10_000,
                n -> Samples.parse(campaign.replace("RATES", list(n, "%d")))
                        .campaigns()
                        .getFirst()
                        .plan(PLANNER, 1));
    }

    @Test
    void ofNesting() throws IOException {
        holds("nesting", 50, n -> plan(FILE + "status: " + "[".repeat(n) + "]".repeat(n)));
        assertThatThrownBy(() -> plan("[".repeat(1_000_000))).hasMessageContaining("50");
    }

    @Test
    void aFileOfTheLargestSizeIsRead(@TempDir Path folder) throws IOException {
        String comments = ("#" + "x".repeat(62) + "\n").repeat(Source.MOST_BYTES / 64);
        String text = FILE.replace("–", "-");
        Path file = Files.writeString(folder.resolve("large"), (text + comments).substring(0, Source.MOST_BYTES));

        assertThat(Resources.parse(Source.read(file)).plan(PLANNER)).isEqualTo(plan(FILE));
    }

    private static void holds(String row, int limit, IntFunction<Object> planning) throws IOException {
        assertThat(Path.of("../docs/limits.md"))
                .content()
                .contains(String.format(Locale.ROOT, "| %s | %,d", row, limit));
        assertThat(planning.apply(limit)).isNotNull();
        assertThatThrownBy(() -> planning.apply(limit + 1), row)
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(String.valueOf(limit));
    }

    private static String list(int count, String item) {
        return IntStream.rangeClosed(1, count).mapToObj(item::formatted).collect(Collectors.joining(", ", "[", "]"));
    }
}

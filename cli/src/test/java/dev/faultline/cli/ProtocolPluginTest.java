package dev.faultline.cli;

import static dev.faultline.cli.MainTest.execute;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.faultline.model.status.Summary;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows {@code docs/performance-checks.md}. */
class ProtocolPluginTest {
    private static final Path EXAMPLE = Outcome.ROOT.resolve("examples/protocol");

    @TempDir
    Path folder;

    private String jar(String... changes) throws Exception {
        return new Plugins(folder, List.of(EXAMPLE.resolve("Election.java")), changes).jar();
    }

    private Outcome check(String jar, String out) {
        String file = EXAMPLE.resolve("check.yaml").toString();
        return execute(
                "check",
                file,
                "--plugin",
                jar,
                "--set",
                "explain=1",
                "--json",
                "--out",
                folder.resolve(out).toString());
    }

    private static Outcome replay(String commands, String... args) {
        InputStream before = System.in;
        System.setIn(new ByteArrayInputStream(commands.getBytes(StandardCharsets.UTF_8)));
        try {
            return execute(args);
        } finally {
            System.setIn(before);
        }
    }

    @Test
    void theExamplesBugIsFoundReplayedRunAndMended() throws Exception {
        String jar = jar();
        JsonNode anomaly = check(jar, "broken").exited(1).json().at("/anomalies/0");
        String trace = anomaly.get("trace").asText();

        Outcome session = replay("jump 500ms\ndiff 4\njump 0\ninfo\n", "replay", trace, "--plugin", jar)
                .exited(2);
        assertThat(session.out())
                .contains("(replay) diff 4", "leader: -1 here, 4 there")
                .endsWith("(replay) jump 0\n");
        assertThat(session.err()).startsWith("error: '0' is no step");
        assertThat(execute("replay", trace).refusal()).contains("'election'", "--plugin");

        String reproducer = anomaly.get("reproducer").asText();
        String out = folder.resolve("run").toString();
        assertThat(execute("run", reproducer, "--plugin", jar, "--backend", "sim", "--out", out)
                        .exited(1)
                        .out())
                .contains("missed goal");
        Summary longer = execute(
                        "run",
                        reproducer,
                        "--plugin",
                        jar,
                        "--backend=sim",
                        "--set=duration=3s",
                        "--json",
                        "--out",
                        out + "-longer")
                .exited(0)
                .summary();
        assertThat(longer.completionMs()).isBetween(1000.0, 1050.0);

        String mended = jar("awake && ", "");
        check(mended, "mended").exited(0);
        assertThat(replay("", "replay", trace, "--plugin", mended).exited(0).err())
                .contains("not the run that was recorded");
    }
}

package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ./faultline check}. The search module tests its phases. */
class CheckIT {
    private static final String EXAMPLE =
            Outcome.ROOT.resolve("examples/randtree-check.yaml").toString();

    @TempDir
    Path folder;

    @Test
    void theExampleAsValidatePrintsItFailsWithFilesThatOtherCommandsRead() throws Exception {
        Path file = Files.writeString(
                folder.resolve("check.json"),
                MainTest.execute("validate", EXAMPLE, "--json").exited(0).out());

        Outcome outcome = Faultline.run(
                        folder, "check", file.toString(), "--set", "runs=500", "--set", "explain=1", "--json")
                .exited(1);

        assertThat(outcome.err()).contains("phase 1/5", "phase 5/5");
        JsonNode check = outcome.json();
        assertThat(check.path("runs").asInt()).isEqualTo(500);
        assertThat(check.at("/bounds/maxMs").asDouble()).isEqualTo(250);
        JsonNode anomaly = check.at("/anomalies/0");
        assertThat(anomaly.path("valueMs").asDouble()).isGreaterThan(250);
        assertThat(anomaly.at("/divergence/step").asInt()).isPositive();
        assertThat(folder.resolve(anomaly.path("trace").asText())).isNotEmptyFile();
        String reproducer = anomaly.path("reproducer").asText();
        Faultline.run(folder, "run", reproducer, "--backend", "sim").exited(1);
        JsonNode rerun = Faultline.run(folder, "run", reproducer, "--backend", "sim", "--set", "duration=1m", "--json")
                .json();
        assertThat(rerun.path("completionMs").asDouble())
                .isEqualTo(anomaly.at("/shrinking/valueMs").asDouble());
    }

    @Test
    void eachCommandPointsToTheOtherAndBadInputLeavesNoFolder() {
        String out = folder.resolve("out").toString();

        assertThat(MainTest.execute("run", EXAMPLE).refusal()).contains("faultline check");
        assertThat(MainTest.execute("check", Outcome.QUICKSTART).refusal()).contains("faultline run");
        assertThat(MainTest.execute("check", EXAMPLE, "--set", "simulation.costs=none.json", "--out", out)
                        .refusal())
                .contains("spec.template.simulation.costs", "no such file");
        assertThat(Path.of(out)).doesNotExist();
    }
}

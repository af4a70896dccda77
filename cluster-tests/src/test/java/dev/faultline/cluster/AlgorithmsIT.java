package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every registered algorithm, and the tutorial's plug-in, on pods. */
class AlgorithmsIT {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    @TempDir
    Path folder;

    static Stream<Named<JsonNode>> algorithms() {
        return Command.run("./faultline", "list", "--json")
                .json()
                .path("algorithms")
                .valueStream()
                .map(algorithm -> Named.of(algorithm.path("name").asText(), algorithm));
    }

    @AfterEach
    void makeRoom() {
        NAMESPACE.kubectl("delete", "experiments,faultschedules", "--all").ok();
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void goesOnAfterACrash(JsonNode algorithm) {
        String name = algorithm.path("name").asText();
        String target = algorithm.path("hasLeader").asBoolean() ? "role: leader" : "count: 1";
        NAMESPACE
                .apply(
                        "FaultSchedule",
                        name,
                        "faults: [{name: crash, at: 1s, target: {%s}, crash: {}}]".formatted(target))
                .ok();
        NAMESPACE.apply("Experiment", name, """
                algorithm: {name: %1$s}, tolerate: 1, application: {name: kv}, faultSchedule: %1$s, seed: 1,
                  warmup: 1s, duration: 3s, drain: 60s, pods: {jvmOptions: ["-XX:TieredStopAtLevel=1"]}""".formatted(name)).ok();

        JsonNode status = awaitSuccess(name);

        assertThat(status.at("/faults/0/replicas")).as("%s", status).hasSize(1);
    }

    @Test
    void aPluginRunsFromItsImage() throws IOException {
        NAMESPACE.kubectl("apply", "-f", "examples/plugin/experiment.yaml").ok();

        NAMESPACE.awaitCondition("my-plugin", "Complete");

        JsonNode summary = NAMESPACE.fetchSummary("my-plugin", folder.resolve("result"));
        assertThat(summary.path("passed").asBoolean()).as("%s", summary).isTrue();
        assertThat(summary.at("/requests/confirmed").asInt()).isPositive();
        assertThat(summary.path("environment").has("plug-in fixed-leader, tickets"))
                .isTrue();
    }

    private static JsonNode awaitSuccess(String name) {
        NAMESPACE.awaitCondition(name, "Complete");
        JsonNode status = NAMESPACE.status(name);
        assertThat(status.path("phase").asText()).as("%s", status).isEqualTo("Succeeded");
        NAMESPACE.awaitCondition(name, "Passed");
        assertThat(status.at("/result/requests/confirmed").asInt())
                .as("%s", status)
                .isPositive()
                .isEqualTo(status.at("/result/requests/offered").asInt());
        return status;
    }
}

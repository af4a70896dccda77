package dev.faultline.cli.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.faultline.model.BadInput;
import dev.faultline.model.control.RunLabels;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredRunTest {
    private static final List<StoredRun> RUNS = StoredRun.in(List.of(
            claim("live", "aaaaaaaa", 1, "{}"),
            claim("live", "cccccccc", 3, null),
            claim("live", "bbbbbbbb", 2, "{}"),
            claim("other", "dddddddd", 4, "{}")));

    private static JsonNode claim(String experiment, String uid, int second, String pods) {
        ObjectNode claim = new ObjectMapper().createObjectNode();
        claim.withObject("/metadata")
                .put("name", uid)
                .put("creationTimestamp", Instant.ofEpochSecond(second).toString());
        claim.withObject("/metadata/labels").put(RunLabels.RUN, RunLabels.run(experiment, uid));
        claim.withObject("/metadata/annotations").put(RunLabels.EXPERIMENT, experiment);
        if (pods != null) {
            claim.withObject("/metadata/annotations").put(RunLabels.PODS, pods);
        }
        return claim;
    }

    private static ObjectNode live(String uid, String phase) {
        ObjectNode experiment = new ObjectMapper().createObjectNode();
        experiment.withObject("/metadata").put("name", "live").put("uid", uid);
        experiment.withObject("/status").put("phase", phase);
        return experiment;
    }

    private static String choose(String name, JsonNode... experiments) {
        return StoredRun.choose(name, RUNS, List.of(experiments), List.of("live", "other"))
                .id();
    }

    @Test
    void aDeletedExperimentGivesItsLatestRunThatStarted() {
        assertThat(choose("live")).isEqualTo("live-bbbbbbbb");
    }

    @Test
    void anEarlierRunIsFetchedOnlyByItsOwnName() {
        JsonNode pending = live("cccccccc", "Pending");

        assertThatThrownBy(() -> choose("live", pending))
                .hasMessageContainingAll("has not started", "fetch live-bbbbbbbb");
        assertThat(choose("live-aaaaaaaa", pending)).isEqualTo("live-aaaaaaaa");
    }

    @Test
    void aRunIsRefusedUntilItEndsOrIsToldTo() {
        ObjectNode running = live("bbbbbbbb", "Running");
        assertThatThrownBy(() -> choose("live", running)).hasMessageContaining("still running");
        assertThatThrownBy(() -> choose("live-bbbbbbbb", running)).hasMessageContaining("still running");

        running.withObject("/spec").put("stop", true);
        assertThat(choose("live", running)).isEqualTo("live-bbbbbbbb");
        assertThat(choose("live", live("bbbbbbbb", "Failed"))).isEqualTo("live-bbbbbbbb");
    }

    @Test
    void anUnknownNameGetsTheNearest() {
        assertThatThrownBy(() -> choose("lvie"))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("did you mean 'live'");
        assertThatThrownBy(() -> StoredRun.choose("live", List.of(), List.of(), List.of()))
                .hasMessageContaining("-n");
    }

    @Test
    void theReaderTakesOnlyTheImageAndThePlacementFromTheClaim() throws IOException {
        String pods =
                "{\"image\": \"mine:1\", \"tolerations\": [{\"key\": \"bench\"}], \"jvmOptions\": [], \"hostPID\": true}";
        StoredRun run =
                StoredRun.in(List.of(claim("live", "aaaaaaaa", 1, pods))).getFirst();

        JsonNode spec = ReaderPod.manifest("reader", run).path("spec");

        assertThat(spec.at("/containers/0/image").asText()).isEqualTo("mine:1");
        assertThat(spec.at("/tolerations/0/key").asText()).isEqualTo("bench");
        assertThat(spec.fieldNames()).toIterable().doesNotContain("hostPID", "jvmOptions");
    }
}

package dev.faultline.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.faultline.crds.Experiment;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.operator.status.Obstacle;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ServedDefinitionsTest {
    private final List<String> requests = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private JsonNode schema;
    private boolean isDown;
    private final ServedDefinitions definitions = new ServedDefinitions(this::serve, Runnable::run, () -> now);

    @BeforeEach
    void install() throws Exception {
        schema = Generated.all().stream()
                .filter(definition -> definition.kind().equals(Experiment.class))
                .findFirst()
                .orElseThrow()
                .schema();
    }

    private String serve(String path) {
        requests.add(path);
        if (isDown) {
            throw new KubernetesClientException("forbidden");
        }
        return path.equals("/openapi/v3")
                ? "{\"paths\": {\"apis/faultline.dev/v1alpha1\": {\"serverRelativeURL\": \"" + schema.hashCode()
                        + "\"}}}"
                : "{\"components\": {\"schemas\": {\"dev.faultline.v1alpha1.Experiment\": " + schema + "}}}";
    }

    private Optional<String> later() {
        now = now.plusSeconds(10);
        return definitions.obstacle(FaultSchedule.class, Experiment.class).map(Obstacle::message);
    }

    private ObjectNode fields(String part) {
        return schema.withObject("/properties/" + part + "/properties");
    }

    @ParameterizedTest
    @MethodSource("dev.faultline.operator.Generated#all")
    void theGeneratedDefinitionsLackNothing(Generated definition) {
        assertThat(SchemaGaps.of(definition.kind(), definition.schema())).isEmpty();
    }

    @Test
    void aMissingFieldOrValueIsNamedWithTheStepUntilItIsThere() throws Exception {
        fields("status").withObject("/faults/items/properties").remove("state");
        assertThat(later().orElseThrow()).contains("of Experiment", "lacks status.faults[].state;", "kubectl apply");

        ((ArrayNode) fields("status").at("/phase/enum")).remove(0);
        assertThat(later().orElseThrow()).contains("lacks status.phase: Failed and 1 more");

        install();
        assertThat(later()).isEmpty();
    }

    @Test
    void aNewerDefinitionIsNoObstacleAndNeitherIsAServerThatDoesNotTell() {
        isDown = true;
        assertThat(later()).isEmpty();

        isDown = false;
        fields("spec").putObject("novel");
        assertThat(later()).isEmpty();
    }

    @Test
    void noVisitWaitsForTheServerAndOnlyOneLookIsUnderWay() {
        List<Runnable> looks = new ArrayList<>();
        var waiting = new ServedDefinitions(this::serve, looks::add, () -> now);
        fields("spec").remove("seed");

        assertThat(waiting.obstacle(Experiment.class)).isEmpty();
        now = now.plusSeconds(60);
        assertThat(waiting.obstacle(Experiment.class)).isEmpty();

        assertThat(looks).hasSize(1);
        looks.getFirst().run();
        assertThat(waiting.obstacle(Experiment.class)).isPresent();
    }

    @Test
    void visitsShareALookAndAnUnchangedDocumentIsReadOnce() {
        later();
        definitions.obstacle(Experiment.class);
        later();

        assertThat(requests).containsExactly("/openapi/v3", "/openapi/v3/apis/faultline.dev/v1alpha1", "/openapi/v3");
    }
}

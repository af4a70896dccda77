package dev.faultline.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.faultline.crds.Experiment;
import dev.faultline.crds.FaultSchedule;
import io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class UnreadableTest {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final KubernetesSerialization READER = reader();

    private static KubernetesSerialization reader() {
        var mapper = new ObjectMapper();
        new Unreadable().customize(mapper);
        var reader = new KubernetesSerialization(mapper, false);
        reader.registerKubernetesResource(Experiment.class);
        return reader;
    }

    private static String resource(String kind, String fields) {
        return "{'apiVersion': 'faultline.dev/v1alpha1', 'kind': '%s', 'metadata': {'name': 'a'}, %s}"
                .formatted(kind, fields)
                .replace('\'', '"');
    }

    @Test
    void aListAndAWatchKeepAllThatCanBeRead() {
        String bad = resource("Experiment", "'spec': {'replicas': 'many', 'tolerate': {}, 'stop': true}");
        String good = resource("Experiment", "'spec': {'replicas': 3}");

        List<?> items = READER.unmarshal(
                        "{\"items\": [" + bad + ", " + good + "]}", DefaultKubernetesResourceList.class)
                .getItems();
        var watched = (Experiment)
                READER.unmarshal("{\"object\": " + bad + "}", WatchEvent.class).getObject();

        assertThat(items)
                .map(item -> Unreadable.field((Experiment) item).orElse("none"))
                .containsExactly("spec.replicas", "none");
        assertThat(watched.getSpec().stop()).isTrue();
        assertThat(Unreadable.field(READER.clone(watched))).contains("spec.replicas");
    }

    @Test
    void aFieldOfANewerVersionIsNamed() {
        String faults = "'spec': {'faults': [{'name': 'a'}, {'name': 'b', 'crash': {'novel': true}}]}";

        assertThat(Unreadable.field(READER.unmarshal(resource("FaultSchedule", faults), FaultSchedule.class)))
                .contains("spec.faults[1].crash.novel");
    }

    @Test
    void aNewerStatusRefusesNothingAndItsRunStaysEnded() {
        Experiment read = READER.unmarshal(
                resource("Experiment", "'spec': {}, 'status': {'phase': 'Succeeded', 'novel': 1}"), Experiment.class);

        assertThat(Unreadable.field(read)).isEmpty();
        assertThat(read.getStatus().ended()).isTrue();
    }

    @ParameterizedTest
    @MethodSource("dev.faultline.operator.Generated#all")
    void everyValueOfTheSchemasTypesCanBeRead(Generated definition) {
        for (int seed = 0; seed < 20; seed++) {
            var resource = (ObjectNode) draw(definition.schema(), new SplittableRandom(seed));
            resource.putObject("metadata").put("name", "drawn");

            HasMetadata read = READER.unmarshal(resource.toString(), definition.kind());

            assertThat(Unreadable.field(read)).as("seed %d", seed).isEmpty();
        }
    }

    private static JsonNode draw(JsonNode schema, SplittableRandom random) {
        List<String> types = schema.has("x-kubernetes-int-or-string")
                ? List.of("integer", "string")
                : List.of("object", "array", "integer", "number", "boolean", "string");
        return switch (schema.path("type").asText(types.get(random.nextInt(types.size())))) {
            case "object" -> {
                ObjectNode object = NODES.objectNode();
                schema.path("properties")
                        .propertyStream()
                        .filter(_ -> random.nextInt(4) > 0)
                        .forEach(field -> object.set(field.getKey(), draw(field.getValue(), random)));
                yield object;
            }
            case "array" -> NODES.arrayNode().add(draw(schema.path("items"), random));
            case "integer" -> NODES.numberNode(random.nextLong() >> random.nextInt(Long.SIZE));
            case "number" -> NODES.numberNode(Double.MAX_VALUE * random.nextDouble(-1, 1));
            case "boolean" -> NODES.booleanNode(random.nextBoolean());
            default -> NODES.textNode(random.nextBoolean() ? "" : "größe");
        };
    }
}

package dev.faultline.crds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionsTest {
    @ParameterizedTest
    @ValueSource(strings = {"experiments", "faultschedules", "campaigns", "performancechecks"})
    void kubectlCanExplainEveryField(String plural) throws IOException {
        JsonNode schema = new KubernetesSerialization()
                .unmarshal(Files.readString(Path.of(plural + ".faultline.dev-v1.yml")), JsonNode.class)
                .requiredAt("/spec/versions/0/schema/openAPIV3Schema");

        assertThat(schema.get("properties").has("spec")).isTrue();
        assertThat(unexplained(plural, schema))
                .as("fields without a @JsonPropertyDescription")
                .isEmpty();
    }

    private static Stream<String> unexplained(String path, JsonNode field) {
        JsonNode entry = field;
        while (entry.has("items")) {
            entry = entry.get("items");
        }
        return Stream.concat(
                Stream.of(path).filter(_ -> field.path("description").asText().isBlank()),
                entry.path("properties")
                        .propertyStream()
                        .flatMap(child -> unexplained(path + "." + child.getKey(), child.getValue())));
    }
}

package dev.faultline.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.faultline.results.Bundled;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** {@code openapi.json}, against which real requests and answers are held. */
final class Description {
    private final JsonNode json;

    Description() throws IOException {
        json = Routes.JSON.readTree(Bundled.text(LivePage.class, "openapi.json"));
        // Clients should expect further fields, but today's must all be described.
        json.findValues("schemas").forEach(Description::close);
    }

    private static void close(JsonNode schema) {
        if (schema.has("properties")) {
            ((ObjectNode) schema).put("additionalProperties", false);
        }
        schema.forEach(Description::close);
    }

    /** Such as "PUT /api/load 202". */
    Set<String> answers() {
        var answers = new TreeSet<String>();
        json.path("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> operation
                        .path("responses")
                        .fieldNames()
                        .forEachRemaining(
                                status -> answers.add(method.toUpperCase(Locale.ROOT) + " " + path + " " + status))));
        return answers;
    }

    boolean needsToken(String method, String path) {
        return !operation(method, path).has("security");
    }

    /** Fails unless the answer is as described, and so was the body if it was taken. Returns its entry in {@link #answers}. */
    String check(HttpResponse<String> response, String sent) throws IOException {
        String method = response.request().method();
        String path = response.uri().getPath().replaceAll("(?<=^/api/faults/).+", "{name}");
        String answer = method + " " + path + " " + response.statusCode();
        assertThat(answers()).as(response.body()).contains(answer);

        JsonNode operation = operation(method, path);
        JsonNode described = operation.path("responses").path(String.valueOf(response.statusCode()));
        JsonNode content = (described.has("$ref")
                        ? json.at(described.path("$ref").asText().substring(1))
                        : described)
                .path("content");
        String type =
                response.headers().firstValue("Content-Type").orElseThrow().replaceAll(";.*", "");
        assertThat(content.fieldNames()).toIterable().as(answer).containsExactly(type);
        if (type.equals("application/json")) {
            validate(content.path(type), response.body());
        }
        if (response.statusCode() / 100 == 2) {
            assertThat(operation.has("requestBody")).as(answer).isEqualTo(!sent.isEmpty());
            if (!sent.isEmpty()) {
                validate(operation.at("/requestBody/content/application~1json"), sent);
            }
        }
        return answer;
    }

    private JsonNode operation(String method, String path) {
        return json.path("paths").path(path).path(method.toLowerCase(Locale.ROOT));
    }

    private void validate(JsonNode media, String body) throws IOException {
        String components = json.at("/components/schemas").toString();
        String schema = "{\"$defs\": " + components + ", \"allOf\": [" + media.required("schema") + "]}";
        assertThat(JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                        .getSchema(schema.replace("#/components/schemas/", "#/$defs/"))
                        .validate(Routes.JSON.readTree(body)))
                .as(body)
                .isEmpty();
    }
}

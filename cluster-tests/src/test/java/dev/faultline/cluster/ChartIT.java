package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The chart's options. The other tests install it with its defaults. */
class ChartIT {
    private static Command render(String template, String values) {
        return Command.run(
                "helm", "template", "faultline", "./helm", "--show-only=templates/" + template, "--set=" + values);
    }

    @Test
    void thePodMonitorCarriesTheLabelsThatPrometheusSelectsOn() {
        String values = "monitoring.podMonitor.enabled=true,monitoring.podMonitor.labels.release=stack";

        assertThat(render("podmonitor.yaml", values).ok()).contains("kind: PodMonitor", "    release: stack\n");
    }

    @Test
    void bothWaysOfScrapingHaveTheSampleLimit() {
        assertThat(render("podmonitor.yaml", "monitoring.podMonitor.enabled=true")
                        .ok())
                .contains("\n  sampleLimit: 150000\n");
        assertThat(render("prometheus.yaml", "monitoring.sampleLimit=2000000").ok())
                .contains(" sample_limit: 2000000\n");
    }

    @Test
    void scrapeAnnotationsCanBeTurnedOffForTheOperatorAndForRuns() {
        assertThat(render("deployment.yaml", "monitoring.scrapeAnnotations=false")
                        .ok())
                .doesNotContain("prometheus.io")
                .contains("scrapeAnnotations\\\":false");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "runs.volumSize=1Gi",
                "runs.replicaResources.requests.memory=1GB",
                "watchNamespaces={Team}",
                "watchNamespaces=team",
                "operator.tolerations[0].efect=NoSchedule",
                "operator.imagePullSecrets={registry}"
            })
    void aBadValueIsRefused(String value) {
        assertThat(render("deployment.yaml", value).refusal()).contains("schema", value.split("[.=]", -1)[0]);
    }

    @Test
    void theSchemaDescribesEveryValueAndAdmitsNoOther() throws IOException {
        JsonNode schema = Command.parse(Files.readString(Path.of("helm/values.schema.json")));
        JsonNode values = Command.run("helm", "install", "other", "./helm", "--dry-run=client", "--output=json")
                .json()
                .at("/chart/values");

        assertThat(values.has("runs")).isTrue();
        assertCovered("", values, schema);
    }

    private static void assertCovered(String path, JsonNode values, JsonNode schema) {
        assertThat(schema.path("additionalProperties")).as(path).hasToString("false");
        values.forEachEntry((name, value) -> {
            JsonNode rule = schema.path("properties").path(name);
            assertThat(rule.path("description").asText())
                    .as("%s/%s", path, name)
                    .isNotBlank();
            if (value.isObject() && !rule.has("$ref")) {
                assertCovered(path + "/" + name, value, rule);
            }
        });
    }
}

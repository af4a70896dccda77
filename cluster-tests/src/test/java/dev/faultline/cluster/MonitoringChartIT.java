package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The chart's Prometheus and Grafana as objects. Grafana's pod never starts here, for want of its image. */
class MonitoringChartIT {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    private static final String OFF = "monitoring.prometheus.enabled=false";

    @Test
    void theNotesLeadToGrafanaAndItsPasswordSurvivesAnUpgrade() {
        try {
            String notes = upgrade(true);
            String printPassword = notes.lines()
                    .filter(line -> line.contains("kubectl get secret"))
                    .findAny()
                    .orElseThrow();
            String password = Command.run("sh", "-c", printPassword).ok();
            upgrade(true);

            assertThat(password)
                    .matches("\\w{32}\n")
                    .isEqualTo(Command.run("sh", "-c", printPassword).ok());
            assertThat(notes)
                    .containsOnlyOnce("port-forward")
                    .contains("kubectl port-forward -n faultline service/faultline-grafana 3000\n");
            JsonNode service = installed("service").path("spec");
            JsonNode pod = installed("deployment").at("/spec/template");
            assertThat(service.at("/ports/0/port").asInt()).isEqualTo(3000);
            assertThat(pod.at("/metadata/labels").properties())
                    .containsAll(service.path("selector").properties());
            assertThat(pod.findValue("secretKeyRef").path("name"))
                    .isEqualTo(installed("secret").at("/metadata/name"));
            assertThat(installed("configmap").path("data").fieldNames())
                    .toIterable()
                    .containsExactlyInAnyOrderElementsOf(pod.findValuesAsText("subPath"));
            assertThat(installed("configmap").at("/data/datasources.yaml").asText())
                    .contains("url: \"http://faultline-prometheus:9090\"");
        } finally {
            upgrade(false);
        }
    }

    @Test
    void aRunWithTooManySeriesLosesOnlyItsOwnScrape() {
        NAMESPACE.create(
                """
                apiVersion: v1
                kind: Pod
                metadata:
                  name: flood
                  labels: {app.kubernetes.io/name: faultline, app.kubernetes.io/component: orchestrator}
                spec:
                  terminationGracePeriodSeconds: 0
                  containers:
                    - name: flood
                      image: %s
                      ports: [{name: http, containerPort: 8080}]
                      command: [sh, -c, 'seq 150001 | sed "s/.*/flood{n=\\"&\\"} 1/" >metrics && echo *:text/plain >types && busybox httpd -f -p 8080 -c types']
                """.formatted(Operator.pod().at("/spec/containers/0/image").asText()));
        var prometheus = new Prometheus();

        eventually(() -> assertThat(prometheus.errorOf("flood")).contains("sample limit exceeded"));
        NAMESPACE.kubectl("delete", "pod/flood").ok();

        assertThat(prometheus.values("last_over_time(flood[5m])")).isEmpty();
        eventually(() -> assertThat(prometheus.values("up{pod=~'faultline-operator-.*'}"))
                .contains(1.0));
    }

    /** The names are those of "Provision Grafana" and "Configure Grafana" in its documentation. */
    @Test
    void theProvisioningUsesDocumentedFieldsAndLiesWhereGrafanaLooks() {
        JsonNode objects = Command.run(
                        render("--show-only=templates/grafana.yaml", "--show-only=templates/dashboards.yaml")
                                .ok(),
                        List.of(
                                "sh",
                                "-c",
                                "kubectl create --dry-run=client -o json -f - | jq --slurp 'INDEX(.kind + .metadata.name)'"))
                .json();
        JsonNode files = objects.at("/ConfigMaptrial-grafana/data");
        JsonNode pod = objects.at("/Deploymenttrial-grafana/spec/template/spec");
        Map<String, String> source = fields(files.path("datasources.yaml"));
        Map<String, String> provider = fields(files.path("dashboards.yaml"));

        assertThat(source)
                .containsEntry("apiVersion", "1")
                .containsEntry("type", "prometheus")
                .containsEntry("access", "proxy")
                .containsEntry("timeInterval", "1s")
                .containsOnlyKeys(
                        "apiVersion",
                        "datasources",
                        "name",
                        "uid",
                        "type",
                        "access",
                        "url",
                        "isDefault",
                        "editable",
                        "jsonData",
                        "timeInterval");
        assertThat(provider)
                .containsEntry("apiVersion", "1")
                .containsEntry("type", "file")
                .containsOnlyKeys(
                        "apiVersion", "providers", "name", "type", "updateIntervalSeconds", "options", "path");
        assertThat(find(pod.findValue("volumeMounts"), "subPath", "datasources.yaml")
                        .path("mountPath")
                        .asText())
                .matches("/etc/grafana/provisioning/datasources/\\w+\\.yaml");
        assertThat(find(pod.findValue("volumeMounts"), "subPath", "dashboards.yaml")
                        .path("mountPath")
                        .asText())
                .matches("/etc/grafana/provisioning/dashboards/\\w+\\.yaml");

        String volume = find(pod.findValue("volumeMounts"), "mountPath", provider.get("path"))
                .path("name")
                .asText();
        JsonNode dashboards = objects.path("ConfigMap"
                        + find(pod.path("volumes"), "name", volume)
                                .at("/configMap/name")
                                .asText())
                .path("data");
        String home = find(pod.findValue("env"), "name", "GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH")
                .path("value")
                .asText();
        assertThat(dashboards.propertyStream().map(file -> provider.get("path") + "/" + file.getKey()))
                .hasSize(4)
                .contains(home);
        for (String unique : List.of("uid", "title")) {
            assertThat(dashboards
                            .valueStream()
                            .map(file -> Command.parse(file.asText()).required(unique)))
                    .doesNotHaveDuplicates();
        }
    }

    /** Of YAML with one field to a line, whatever their depth. */
    private static Map<String, String> fields(JsonNode yaml) {
        return Pattern.compile("(?m)^[ -]*(\\w+): ?(.*)")
                .matcher(yaml.asText())
                .results()
                .collect(Collectors.toMap(field -> field.group(1), field -> field.group(2)));
    }

    private static JsonNode find(JsonNode list, String field, String value) {
        return list.valueStream()
                .filter(entry -> entry.path(field).asText().equals(value))
                .findAny()
                .orElseThrow();
    }

    @Test
    void byDefaultBothAreOnAndPassTheRestrictedLevel() {
        NAMESPACE
                .kubectl("label", "namespace", NAMESPACE.name(), "pod-security.kubernetes.io/warn=restricted")
                .ok();
        String manifests = render("--show-only=templates/prometheus.yaml", "--show-only=templates/grafana.yaml")
                .ok();

        assertThat(Command.run(
                                manifests,
                                List.of("kubectl", "create", "--dry-run=server", "--warnings-as-errors", "-f", "-"))
                        .ok())
                .contains("deployment.apps/trial-prometheus", "deployment.apps/trial-grafana");
        assertThat(render("--show-only=templates/grafana.yaml").ok())
                .as("each install has a password of its own")
                .isNotEqualTo(render("--show-only=templates/grafana.yaml").ok());
    }

    @Test
    void switchedOffOnlyThePodMonitorAndTheDashboardsRemain() {
        String manifests = render(
                        "--set=" + OFF + ",monitoring.grafana.enabled=false,monitoring.podMonitor.enabled=true")
                .ok();

        assertThat(manifests)
                .contains("kind: PodMonitor", "grafana_dashboard: \"1\"")
                .doesNotContain("trial-prometheus", "trial-grafana");
    }

    @Test
    void grafanaNeedsSomePrometheusAndMayTakeAnothersSecret() {
        assertThat(render("--set=" + OFF).refusal()).contains("monitoring.grafana.prometheusUrl");
        assertThat(render(
                                "--show-only=templates/grafana.yaml",
                                "--set=" + OFF
                                        + ",monitoring.grafana.prometheusUrl=http://mine:9090,monitoring.grafana.existingSecret=own")
                        .ok())
                .contains("url: \"http://mine:9090\"", "secretKeyRef: {name: \"own\"")
                .doesNotContain("kind: Secret");
    }

    @Test
    void limitedToNamespacesPrometheusHasNoRightBeyondThem() {
        assertThat(render("--show-only=templates/prometheus.yaml", "--set=watchNamespaces={lab}")
                        .ok())
                .contains("names: [\"lab\",\"" + NAMESPACE.name() + "\"]", "kind: RoleBinding", "namespace: lab")
                .doesNotContain("ClusterRole");
    }

    private static Command render(String... options) {
        return Command.run(
                "",
                Stream.concat(
                                Stream.of("helm", "template", "trial", "./helm", "-n", NAMESPACE.name()),
                                Stream.of(options))
                        .toList());
    }

    private static String upgrade(boolean grafana) {
        return Command.run(
                        "helm",
                        "upgrade",
                        "faultline",
                        "./helm",
                        "--namespace=faultline",
                        "--reuse-values",
                        "--set=monitoring.grafana.enabled=" + grafana)
                .ok();
    }

    private static JsonNode installed(String kind) {
        return Command.run("kubectl", "get", kind, "faultline-grafana", "-n", "faultline", "-o", "json")
                .json();
    }
}

package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;

/** The chart's operator. */
final class Operator {
    private static final String DEPLOYMENT = "deployment/faultline-operator";
    private static final String POD = "--selector=" + Namespace.OPERATOR;

    private Operator() {}

    /** It gets no chance to tidy up, and stays down until {@link #revive}. */
    static void kill() {
        JsonNode pod = pod();
        Node.signal(pod, "operator", "SIGSTOP");
        kubectl("scale", DEPLOYMENT, "--replicas=0").ok();
        eventually(() ->
                assertThat(pod().path("metadata").has("deletionTimestamp")).isTrue());
        Node.signal(pod, "operator", "SIGKILL");
        kubectl("wait", "--for=delete", "pods", POD, Namespace.TIMEOUT).ok();
    }

    static void revive() {
        kubectl("scale", DEPLOYMENT, "--replicas=1").ok();
        kubectl("rollout", "status", DEPLOYMENT, Namespace.TIMEOUT).ok();
    }

    static JsonNode pod() {
        return kubectl("get", "pods", POD, "--output=json").json().at("/items/0");
    }

    static String log() {
        return kubectl("logs", DEPLOYMENT).ok();
    }

    /** The sum of the series that match. */
    static double metric(String series) {
        String name = pod().at("/metadata/name").asText();
        return Namespace.sum("/api/v1/namespaces/faultline/pods/" + name + ":8080/proxy/metrics", series);
    }

    static double reconciliations() {
        return metric("faultline_operator_reconcile_seconds_count.*success.*");
    }

    static void awaitReconciliations(int count) {
        double before = reconciliations();
        eventually(() -> assertThat(reconciliations()).isGreaterThanOrEqualTo(before + count));
    }

    static Command kubectl(String... arguments) {
        return Command.run(
                "",
                Stream.concat(Stream.of("kubectl", "--namespace=faultline"), Stream.of(arguments))
                        .toList());
    }

    static void editDefinition(String plural, String operation, String field) {
        String patch = """
                --patch=[{"op": "%s", "value": {"type": "boolean"},
                          "path": "/spec/versions/0/schema/openAPIV3Schema/properties/%s"}]""".formatted(operation, field);
        kubectl("patch", "crd", plural + ".faultline.dev", "--type=json", patch).ok();
    }

    static void applyDefinitions() {
        kubectl("apply", "--server-side", "--force-conflicts", "--filename=helm/crds")
                .ok();
    }
}

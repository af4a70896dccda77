package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Visits that throw, because the operator has lost a right. */
class OperatorErrorIT {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    private static final String ROLE = "clusterrole/faultline-operator";
    private static final String TEMPLATE = "template: {algorithm: {name: raft}, duration: 1s, faultSchedule: absent}";
    private static final List<String> RESOURCES = List.of("experiment/a", "campaign/b", "performancecheck/c");

    private JsonNode rules;

    @BeforeEach
    void readTheRights() {
        rules = Operator.kubectl("get", ROLE, "--output=json").json().path("rules");
    }

    @AfterEach
    void restoreTheRights() {
        withhold();
    }

    @Test
    void eachKindSaysWhyOnceUntilAVisitSucceedsAndAnEndStaysFinal() {
        withhold("get", "delete");
        NAMESPACE.applyMinBft("a", "pods: {nodeSelector: {nowhere: here}}").ok();
        NAMESPACE.apply("Campaign", "b", TEMPLATE + ", repetitions: 1").ok();
        NAMESPACE.apply("PerformanceCheck", "c", TEMPLATE + ", metric: p99").ok();

        RESOURCES.forEach(resource ->
                assertThat(NAMESPACE.awaitProblem(resource, "OperatorError")).contains("cannot get resource"));
        String versions = versions();
        double errors = errors();
        eventually(() -> assertThat(errors()).isGreaterThanOrEqualTo(errors + 2 * RESOURCES.size()));
        assertThat(versions()).isEqualTo(versions);
        RESOURCES.forEach(resource -> assertThat(NAMESPACE.events(resource)).containsExactly("Warning OperatorError"));

        withhold("delete");
        NAMESPACE.awaitProblem("a", "Unschedulable");
        NAMESPACE.awaitProblem("campaign/b", "ScheduleNotFound");
        NAMESPACE.awaitProblem("performancecheck/c", "ScheduleNotFound");

        NAMESPACE.patch("experiment/a", "{\"stop\": true}").ok();
        eventually(() -> assertThat(NAMESPACE.condition("a", "Ready")).isEqualTo("False OperatorError"));
        assertThat(NAMESPACE.status("a").path("problem").asText()).isEqualTo("StoppedBeforeStart");
        assertThat(NAMESPACE.events("a"))
                .filteredOn("Warning OperatorError"::equals)
                .hasSize(2);

        withhold();
        eventually(() -> assertThat(NAMESPACE.condition("a", "Ready")).isEqualTo("False Ended"));
        NAMESPACE.awaitNone("pods");
    }

    private void withhold(String... verbs) {
        JsonNode fewer = rules.deepCopy();
        fewer.forEach(rule ->
                ((ArrayNode) rule.path("verbs")).removeIf(verb -> List.of(verbs).contains(verb.asText())));
        Operator.kubectl("patch", ROLE, "--type=merge", "--patch={\"rules\": " + fewer + "}")
                .ok();
    }

    private static double errors() {
        return Operator.metric("faultline_operator_reconcile_seconds_count.*error.*");
    }

    private static String versions() {
        return NAMESPACE
                .kubectl(
                        "get",
                        "experiments,campaigns,performancechecks",
                        "--output=jsonpath={.items[*].metadata.resourceVersion}")
                .ok();
    }
}

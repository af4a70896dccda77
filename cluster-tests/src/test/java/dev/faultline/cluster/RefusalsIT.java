package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the API server refuses says why, and how to mend it. */
class RefusalsIT {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    @AfterEach
    void deleteExperiments() {
        NAMESPACE.kubectl("delete", "experiments", "--all").ok();
        NAMESPACE.awaitNone("pods");
    }

    @Test
    void anotherNamespaceIsRefusedEvenToAClientThatDoesNotValidate() {
        String spec = """
                pods: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
                  {topologyKey: zone, namespaceSelector: {}}]}}}""";

        assertThat(NAMESPACE.applyMinBft("bad", spec, "--validate=false").refusal())
                .contains("other namespaces");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"seed\": 1}",
                "{\"network\": {\"regions\": {\"names\": [\"eu\"]}}}",
                "{\"warmup\": null}",
                "{\"algorithm\": {\"parameters\": {\"leaderTimeout\": \"2s\"}}}",
                "{\"network\": {\"engine\": \"userspace\"}}",
                "{\"pods\": {\"resources\": {\"limits\": {\"cpu\": 2}}}}"
            })
    void aFixedFieldCannotBeAddedRemovedOrChanged(String change) {
        NAMESPACE.apply("Experiment", "fixed", """
                algorithm: {name: minbft, parameters: {leaderTimeout: 1s}}, warmup: 1s, faultSchedule: absent,
                  pods: {resources: {limits: {cpu: 1}}}""").ok();

        assertThat(NAMESPACE.patch("experiment/fixed", change).refusal()).contains("cannot change");
        NAMESPACE
                .patch("experiment/fixed", "{\"duration\": \"1m\", \"network\": {\"latency\": \"1ms\"}}")
                .ok();
    }
}

package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
    @CsvSource(delimiter = '|', textBlock = """
            duration: 5 sec                             | a time, such as 5ms or 20s
            network: {loss: 150%}                       | a share up to 100%, such as 5%
            network: {bandwidth: 100Mbps}               | bits per second, such as 100mbit
            pods: {resources: {limits: {memory: 1GB}}}  | a quantity such as 2, 500m, 512Mi or 1G
            """)
    void aValueOfTheWrongFormIsRefusedInWords(String spec, String words) {
        assertThat(NAMESPACE.applyMinBft("bad", spec).refusal()).contains("should match '(" + words);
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

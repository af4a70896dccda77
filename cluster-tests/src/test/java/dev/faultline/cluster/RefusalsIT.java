package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            duration: 20                            | a number needs its unit
            network: {loss: lots}                   | spec.network.loss
            replica: 3                              | unknown field "spec.replica"
            network: {regions: {links: [{latency: 4}]}} | a number needs its unit
            network: {clients: {reorder: 1}}        | a number needs its unit
            """)
    void theApiServerRefusesABadExperiment(String spec, String message) {
        assertThat(NAMESPACE.applyMinBft("bad", spec).refusal()).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name: a                                 | exactly one kind
            name: a, crash: {}, omission: {}        | exactly one kind
            name: a, network: {latency: 5}          | a number needs its unit
            name: a, slow: {delay: 2}               | a number needs its unit
            """)
    void theApiServerRefusesABadFaultEvenToAClientThatDoesNotValidate(String fault, String message) {
        assertThat(NAMESPACE
                        .apply("FaultSchedule", "bad", "faults: [{" + fault + "}]", "--validate=false")
                        .refusal())
                .contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"seed\": 1}",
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

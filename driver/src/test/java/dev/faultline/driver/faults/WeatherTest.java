package dev.faultline.driver.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.core.Conditions;
import dev.faultline.model.plan.Link;
import dev.faultline.results.RunEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeatherTest {
    private static final int CLIENTS = 5;

    private static Rehearsal under(String... faults) {
        return new Rehearsal(faults).at(0);
    }

    @Test
    void theLaterFaultWinsAFieldAndLiftingItRestoresTheEarlier() {
        var run = under(
                "{name: a, network: {latency: 5ms, jitter: 1ms}}",
                "{name: b, duration: 1s, target: {replicas: [0]}, network: {latency: 50ms, direction: out}}");

        assertThat(run.link(0, 1).latency()).hasMillis(50);
        assertThat(run.link(0, 1).jitter()).hasMillis(1);
        assertThat(run.link(1, 0).latency()).hasMillis(5);
        assertThat(run.at(1).link(0, 1).latency()).hasMillis(5);
    }

    @Test
    void extraLatencyCountsOnceOnALinkBetweenTwoTargets() {
        assertThat(under("{name: a, network: {extraLatency: 10ms}}").link(0, 1).latency())
                .hasMillis(11);
    }

    @Test
    void clientLinksAreSparedUnlessNamed() {
        String fault = "{name: a, target: {replicas: [0]}, network: {latency: 7ms, clients: false}}";
        assertThat(under(fault).link(CLIENTS, 0)).isEqualTo(Link.PLAIN);

        var run = under(fault.replace("false", "true"));
        assertThat(run.link(CLIENTS, 0).latency()).hasMillis(7);
        assertThat(run.link(0, CLIENTS).latency()).hasMillis(7);
        assertThat(run.link(1, CLIENTS)).isEqualTo(Link.PLAIN);
    }

    @Test
    void aMessageBetweenTwoOmittingTargetsIsAtRiskOnce() {
        var run = under("{name: a, target: {replicas: [0, 1]}, omission: {probability: 10%}}");

        Conditions.Dropping dropping = run.conditions.get(0).omissions().getFirst();
        assertThat(dropping.to()).containsExactly(1, 2, 3, 4);
        assertThat(dropping.from()).containsExactly(2, 3, 4);
        assertThat(run.conditions.get(2).omissions()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            groups: [[0], [1, 2]]                   | 0>1 0>2 1>0 2>0
            groups: [[leader], [1, 2]], clients: true | 0>1 0>2 0>5 1>0 2>0 5>0
            groups: [[0, 1], [leader]]              | 0>1 1>0
            links: [[0, 3]]                         | 0>3 3>0
            links: [[3, leader]], oneWay: true      | 3>0
            """)
    void aPartitionCutsExactlyTheseLinks(String partition, String cuts) {
        assertThat(under("{name: a, partition: {" + partition + "}}").cuts()).containsExactly(cuts.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            target: {count: 2}, crash: {}                | false
            target: {count: 3}, crash: {}                | true
            omission: {probability: 1%}                  | true
            network: {latency: 10s, loss: 5%}            | false
            partition: {groups: [[0, 1], [2, 3, 4]]}     | false
            partition: {groups: [[0, 1], [2, 3], [4]]}   | true
            """)
    void assumptionsAreExceededWhenMoreThanFReplicasAreOut(String fault, boolean exceeded) {
        assertThat(under("{name: a, " + fault + "}").recorded(RunEvent.AssumptionsExceeded.class))
                .hasSize(exceeded ? 1 : 0);
    }
}

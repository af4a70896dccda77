package dev.faultline.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.clients.Noop;
import dev.faultline.clients.bank.Bank;
import dev.faultline.clients.kv.KeyValue;
import dev.faultline.core.Catalog;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.status.Summary;
import dev.faultline.model.status.Summary.Check;
import dev.faultline.results.RunEvent;
import dev.faultline.results.SafetyCheck;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each safety check fails for an algorithm that is broken in its way, and none fails for the same one unbroken. */
class VerdictTest {
    private static final Catalog CATALOG =
            new Catalog(List.of(new Sequencer(), new Voting()), List.of(new Noop(), new KeyValue(), new Bank()));

    private final SafetyCheck safety = new SafetyCheck();
    private final List<Check> breaches = new ArrayList<>();

    private void run(String algorithm, String application, String... faults) {
        RunPlan plan = Resources.parse(Source.of("test.yaml", """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: test}
                spec: {algorithm: %s, application: %s, warmup: 0s, duration: 2s, seed: 1, faultSchedule: test}
                ---
                apiVersion: faultline.dev/v1alpha1
                kind: FaultSchedule
                metadata: {name: test}
                spec: {faults: %s}
                """.formatted(algorithm, application, List.of(faults))))
                .plan(new Planner(CATALOG));
        new Simulation(plan, CATALOG.deploy(plan.experiment()), safety.andThen(event -> {
                    if (event instanceof RunEvent.Breach breach) {
                        breaches.add(breach.check());
                    }
                }))
                .advance(Duration.ofMinutes(1));
    }

    private void runSequencer(String parameters, String application) {
        run("{name: sequencer, parameters: {" + parameters + "}}", application);
    }

    @ParameterizedTest
    @CsvSource({"0, HELD", "1, VIOLATED"})
    void aQuorumOneShortLetsBothSidesOfAPartitionDecide(int missing, Summary.Safety expected) {
        run(
                "{name: voting, parameters: {missing: " + missing + "}}",
                "{name: kv}",
                "{name: cut, at: 1s, partition: {groups: [[0], [1, 2]]}}");

        assertThat(safety.verdict().safety()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{name: noop}",
                "{name: kv, parameters: {keys: 1}}",
                "{name: bank, parameters: {thinkTime: 50ms}}"
            })
    void anUnbrokenAlgorithmPasses(String application) {
        runSequencer("signedRequests: true", application);

        assertThat(safety.verdict()).isEqualTo(new SafetyCheck.Held());
    }

    @Test
    void replicasThatAllRollBackLoseRequestsAndServeStaleReads() {
        runSequencer("bug: rollBack", "{name: kv, parameters: {keys: 1}}");

        assertThat(breaches).containsExactly(Check.LOST, Check.CLIENTS);
        assertThat(safety.verdict().violation()).isEqualTo(new Summary.Violation(21L, Check.LOST, List.of(0)));
    }

    @Test
    void aDoubleExecutionIsFoundEvenWithoutState() {
        runSequencer("bug: repeat", "{name: noop}");

        assertThat(safety.verdict().detail()).isEqualTo("At position 22, replica 0 executed bundle 20 a second time.");
    }

    @Test
    void aLeaderCanInventARequest() {
        runSequencer("bug: invent", "{name: noop}");

        assertThat(safety.verdict().violation()).isEqualTo(new Summary.Violation(21L, Check.INVENTED, List.of(0)));
    }

    @Test
    void signedRequestsStopALeaderFromInventingOne() {
        runSequencer("bug: invent, signedRequests: true", "{name: noop}");

        assertThat(safety.verdict()).isEqualTo(new SafetyCheck.Held());
    }

    @Test
    void aSnapshotThatAllReplicasDamageBreaksTheBanksInvariant() {
        runSequencer("bug: damage", "{name: bank}");

        assertThat(safety.verdict().violation()).isEqualTo(new Summary.Violation(21L, Check.INVARIANT, List.of(0)));
    }
}

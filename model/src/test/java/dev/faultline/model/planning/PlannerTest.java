package dev.faultline.model.planning;

import static dev.faultline.model.FakeRules.PLANNER;
import static dev.faultline.model.Samples.FILE;
import static dev.faultline.model.Samples.plan;
import static dev.faultline.model.Samples.withFault;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.model.BadInput;
import dev.faultline.model.FakeRules;
import dev.faultline.model.Samples;
import dev.faultline.model.input.ExperimentInput;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.Network;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.plan.Target;
import dev.faultline.model.plan.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
    @Test
    void fillsInTheDefaults() {
        RunPlan plan = plan(FILE, "workload=null", "duration=null", "faultSchedule=null");

        assertThat(plan.faults()).isEmpty();
        assertThat(plan.experiment())
                .isEqualTo(new ExperimentPlan(
                        "demo",
                        new ExperimentPlan.Plugin("minbft", Map.of()),
                        3,
                        1,
                        new ExperimentPlan.Plugin("noop", Map.of()),
                        new Workload(
                                new Workload.OpenLoop(100, Workload.Arrivals.POISSON, List.of()),
                                128,
                                Optional.empty()),
                        Network.PLAIN,
                        false,
                        false,
                        Duration.ofSeconds(5),
                        Optional.empty(),
                        Duration.ofSeconds(10),
                        false,
                        FakeRules.DRAWN_SEED,
                        List.of(),
                        Optional.empty()));
    }

    @ParameterizedTest
    @CsvSource({
        "minbft,4,null,4,1",
        "minbft,null,2,5,2",
        "minbft,10,1,10,1",
        "minbft,null,0,1,0",
        "pbft,null,null,4,1",
        "pbft,9,null,9,2"
    })
    void derivesTheSizeThatIsNotGiven(String algorithm, String replicas, String tolerate, int n, int f) {
        ExperimentPlan plan = plan(FILE, "algorithm.name=" + algorithm, "replicas=" + replicas, "tolerate=" + tolerate)
                .experiment();

        assertThat(List.of(plan.replicas(), plan.tolerate())).containsExactly(n, f);
    }

    @Test
    void plansEachFormOfTarget() {
        assertThat(target("null")).isEqualTo(new Target.All());
        assertThat(target("{replicas: [4, 0]}")).isEqualTo(new Target.Replicas(List.of(4, 0)));
        assertThat(target("{role: leader}")).isEqualTo(new Target.Leader());
        assertThat(target("{role: follower}")).isEqualTo(new Target.Followers(1));
        assertThat(target("{role: follower, count: f}")).isEqualTo(new Target.Followers(2));
        assertThat(target("{count: 3}")).isEqualTo(new Target.Drawn(3));
    }

    @Test
    void takesParametersQuotedOrNot() {
        RunPlan plan = plan(FILE, "algorithm.parameters={a: 10, b: '10', c: 1e3, d: True, e: 0.5, f: 1s}");

        assertThat(plan.experiment().algorithm().parameters())
                .isEqualTo(Map.of("a", "10", "b", "10", "c", "1000", "d", "true", "e", "0.5", "f", "1s"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            algorithm=null | algorithm: missing; add algorithm
            algorithm.name=minbtf | algorithm.name: unknown algorithm 'minbtf'; did you mean 'minbft'?
            algorithm.parameters.a=[1] | algorithm.parameters.a: is a list or a mapping
            replicas=2 | replicas: too few: minbft needs at least 3 replicas (2f+1) to tolerate f = 1, not 2; set replicas to 3, or tolerate to 0
            replicas=-9999999999 | replicas: too few
            replicas=4294967299 | replicas: 4294967299 is out of range; give a whole number from 3 to 128
            tolerate=64 | tolerate: 64 is out of range; give a whole number from 0 to 63
            duration=20 | duration: 20 has no unit; write 20s or 20ms
            duration=0s | duration: must be above zero
            warmup=-1s | warmup: '-1s' is not a duration
            workload.rate=0 | workload.rate: 0 offers no load
            workload.rate=-5 | workload.rate: -5 is out of range; give a number from 0.001 to 10000000
            workload.rate=1e99 | workload.rate: 1.0E99 is out of range
            workload.concurrency=8 | workload.rate: belongs to an open loop
            workload={concurrency: 8, clients: 4} | workload.clients: 4 clients cannot keep 8
            workload.arrivals=poison | workload.arrivals: unknown value 'poison'; did you mean 'poisson'?
            workload.payloadBytes=1048577 | workload.payloadBytes: 1048577 is out of range
            workload.stages=[{at: 2s, rate: 1}, {at: 2s, rate: 2}] | workload.stages[1].at: is not after
            workload.stages=[{at: 2s}] | workload.stages[0].rate: missing
            network.loss=0.01 | network.loss: 0.01 has no unit; write 0.01%, or 1% if it is a fraction
            network.loss=101% | network.loss: '101%' is not a share
            network.clients.bandwidth=100 | network.clients.bandwidth: 100 has no unit; write 100mbit
            objectives.leaderChanges=-1 | objectives.leaderChanges: -1 is out of range
            workload={concurrency: 2, generators: 3} | workload.generators: 3 is more than concurrency
            network.regions={} | network.regions.names: missing
            network.regions={names: [eu, eu]} | network.regions.names[1]: 'eu' is listed twice
            network.regions={names: [leader]} | network.regions.names[0]: 'leader' cannot name a region
            network.regions={names: [eu, us]} | network.regions.links: has no entry for eu and us
            network.regions={names: [eu], links: [{between: [eu]}]} | network.regions.links[0].between: is not a pair
            network.regions={names: [eu], links: [{between: [eu, ue]}]} | network.regions.links[0].between[1]: unknown region 'ue'
            network.regions={names: [a, b], links: [{between: [a, b]}, {between: [b, a]}]} | network.regions.links[1].between: [b, a] is listed twice
            network.regions={names: [a, b], links: [{between: [a, b], duplicate: 1%}]} | network.regions.links[0].duplicate: needs netem, which cannot
            network.regions={names: [eu], placement: {replicas: [eu]}} | network.regions.placement.replicas: places 1 replicas, and there are 3
            network.regions={names: [eu], placement: {clients: [us]}} | network.regions.placement.clients[0]: unknown region 'us'
            """)
    void refusesABadExperiment(String setting, String message) {
        assertThatThrownBy(() -> plan(FILE, setting))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(": spec." + message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            crash: null | : has no kind
            crash: {}, omission: {} | : has both omission and crash
            crash: {}, at: begin | .at: 'begin' is not a time; write a time such as 10s, or start
            crash: {}, duration: 0s | .duration: must be above zero
            crash: {}, every: 5s | .every: the fault would still be on
            crash: {}, every: 5s, duration: 5s | .every: the fault would still be on
            crash: {}, every: 2ns, duration: 1ns | .every: is too short
            crash: {}, until: 5s | .until: only ends a repetition
            crash: {}, at: 9s, every: 2s, duration: 1s, until: 5s | .until: is not after at
            crash: {}, target: {replicas: [0, 3]} | .target.replicas[1]: replica 3 is out of range for 3 replicas; use an id from 0 to 2
            crash: {}, target: {replicas: [4294967296]} | .target.replicas[0]: replica 4294967296 is out of range
            crash: {}, target: {replicas: [1, 1]} | .target.replicas[1]: replica 1 is listed twice
            crash: {}, target: {replicas: []} | .target.replicas: is empty
            crash: {}, target: {replicas: [0], role: leader} | .target.role: cannot be combined
            crash: {}, target: {role: leder} | .target.role: unknown value 'leder'; did you mean 'leader'?
            crash: {}, target: {role: follower, count: 3} | .target.count: asks for 3 followers of 2
            crash: {}, target: {role: leader, count: 2} | .target.count: asks for 2 leaders of 1
            crash: {}, target: {count: 1.5} | .target.count: '1.5' is not a count
            crash: {}, target: {region: eu} | .target.region: the experiment has no regions
            crash: {}, target: {region: eu, count: 1} | .target.count: cannot be combined with region
            omission: {messages: [prepare]} | .omission.messages[0]: unknown message type 'prepare'; did you mean 'Prepare'?
            omission: {messages: [Reply]} | .omission.messages[0]: Reply travels only on the links to clients
            omission: {burst: 4} | .omission.burst: has no effect
            omission: {probability: 90%, burst: 4} | .omission.burst: runs this short cannot drop 90% of the messages; raise burst to 9,
            network: {} | .network: changes nothing
            network: {latency: 1ms, peers: [-1]} | .network.peers[0]: replica -1 is out of range
            network: {latency: 1ms, peers: [0, 1, follower, follower]} | .network.peers: names more followers
            partition: {} | .partition: cuts nothing
            partition: {groups: [[0, 1]]} | .partition.groups: needs two groups
            partition: {groups: [[0], []]} | .partition.groups[1]: is empty
            partition: {groups: [[0], [0, 1]]} | .partition.groups[1][0]: '0' is listed twice
            partition: {groups: [[0], [1]], oneWay: true} | .partition.oneWay: applies to links only
            partition: {links: [[0, 1, 2]]} | .partition.links[0]: is not a pair
            partition: {links: [[leader, leader]]} | .partition.links[0]: links a replica to itself
            partition: {links: [[0, 1]]}, target: {count: 1} | .target: a partition takes no target
            pause: {for: 1s} | .pause.for: unknown field
            slow: {} | .slow: changes nothing
            slow: {factor: 2, delay: 1ms} | .slow.delay: cannot be combined with factor
            slow: {factor: 0.5} | .slow.factor: 0.5 is out of range
            disk: {} | .disk.latency: missing
            clock: {} | .clock: changes nothing
            clock: {rate: 0} | .clock.rate: 0 is out of range
            byzantine: {} | .byzantine.behavior: missing
            byzantine: {behavior: wrong_reply} | .byzantine.behavior: unknown value
            byzantine: {behavior: replay, delay: 1s} | .byzantine.delay: applies to the behavior delay only
            memory: {symbol: view} | .memory: needs exactly one way
            memory: {symbol: view, value: 1, flipBit: 2} | .memory: needs exactly one way
            memory: {value: 1} | .memory.symbol: missing
            memory: {symbol: [], value: 1} | .memory.symbol: is empty
            memory: {symbol: view, min: 1} | .memory.max: missing
            memory: {symbol: view, flipBit: -1} | .memory.flipBit: '-1' is not a bit
            memory: {symbol: view, flipBit: 1, bytes: 0} | .memory.bytes: 0 is out of range
            """)
    void refusesABadFault(String fields, String message) {
        assertThatThrownBy(() -> plan(withFault(fields)))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("demo.yaml:19: spec.faults[0]" + message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            crash: {}, target: {region: us} | .target.region: no replica is in us
            network: {latency: 1ms, peers: [us]} | .network.peers[0]: no replica is in us
            partition: {groups: [[eu], [leadr]]} | .partition.groups[1][0]: unknown region 'leadr'; did you mean 'leader'?
            """)
    void refusesARegionThatAFaultCannotActOn(String fields, String message) {
        String regions = "{names: [eu, us], links: [{between: [eu, us]}], placement: {replicas: [eu, eu, eu]}}";

        assertThatThrownBy(() -> plan(withFault(fields), "network.regions=" + regions))
                .hasMessageContaining("spec.faults[0]" + message);
    }

    @Test
    void refusesALiveChangeOfRegions() {
        assertThatThrownBy(() -> edit("network.regions={names: [eu]}"))
                .hasMessageContaining("spec.network.regions.names: cannot change while the run goes on");
    }

    @Test
    void refusesTwoFaultsOfOneName() {
        assertThatThrownBy(() -> plan(FILE + "    - {name: silence, crash: {}}\n"))
                .hasMessage("demo.yaml:23: spec.faults[1].name: two faults are named 'silence'; rename one");
    }

    @Test
    void refusesARoleWithoutALeader() {
        assertThatThrownBy(() -> plan(FILE, "algorithm.name=dag"))
                .hasMessageStartingWith("demo.yaml:21: spec.faults[0].target.role: this algorithm has no leader");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "workload.rate=7",
                "workload.stages=[{at: 1s, rate: 0}]",
                "network.latency=9ms",
                "network.clients.loss=1%",
                "faultSchedule=null",
                "duration=null",
                "stop=true",
                "faults.silence.at=1s"
            })
    void acceptsALiveChangeAndKeepsTheSeed(String setting) {
        RunPlan edited = edit(setting);

        assertThat(edited).isEqualTo(plan(FILE, setting, "seed=7")).isNotEqualTo(plan(FILE, "seed=7"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            algorithm.name=dag | set it back to minbft
            algorithm.parameters.a=1 | remove it
            replicas=4 | set it back to 3
            tolerate=0;replicas=3 | set it back to 1
            application.name=kv | set it back to noop
            workload.concurrency=1;workload.rate=null | remove it
            workload.arrivals=constant | set it back to poisson
            workload.payloadBytes=1 | set it back to 128
            workload.clients=5 | remove it
            network.engine=userspace | set it back to auto
            warmup=1s | set it back to 5s
            drain=1s | set it back to 10s
            seed=8 | set it back to 7
            objectives.p99=1s | remove it
            pods={image: other} | change it back
            """)
    void refusesAnyOtherLiveChange(String settings, String mend) {
        String field = settings.substring(0, settings.indexOf('='));

        assertThatThrownBy(() -> edit(settings.split(";")))
                .hasMessageEndingWith(
                        "spec." + field + ": cannot change while the run goes on; " + mend + ", or start a new run");
    }

    @Test
    void spellingOutADefaultIsNoChange() {
        assertThat(edit("warmup=5000ms", "replicas=3", "seed=7")).isEqualTo(plan(FILE, "seed=7"));
    }

    private static RunPlan edit(String... settings) {
        ExperimentInput original = Samples.parse(FILE).only();
        RunPlan running = original.plan(new Planner(new FakeRules(), () -> 7));
        return Samples.parse(FILE, settings).only().edit(PLANNER, original, running);
    }

    private static Target target(String target) {
        return plan(withFault("crash: {}, target: " + target), "replicas=5")
                .faults()
                .getFirst()
                .target();
    }
}

package dev.faultline.testkit;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.results.RunEvent;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** What every built-in algorithm does with its default parameters. All times are virtual. */
public enum Scenario {
    /** On a LAN, no request waits over 5 s when any f replicas crash or fall silent, consecutive leaders included. */
    LOSS_OF_F_REPLICAS,
    /** On 150 ms links no request waits over 5 s, or over 15 s when f replicas crash. */
    SLOW_LINKS,
    /** All replicas crash at once, twice, and go on from their storage. */
    RESTART_OF_ALL,
    /** A replica that was away for thousands of requests skips them, and is then needed for a quorum. */
    SNAPSHOT_TRANSFER,
    /** Neither idleness, slow links nor overload changes the leader, unless leaders take turns by design. */
    STEADY_LEADER,
    /** An idle replica uses under a tenth of its modelled core. */
    QUIET_WHEN_IDLE;

    private static final String LAN = "network: {latency: 200us, jitter: 20us}";
    private static final String WAN = "network: {latency: 150ms, jitter: 5ms, clients: {latency: 150ms}}";
    private static final String IDLE = "duration: 1m, workload: {rate: 0.05, arrivals: constant}, " + LAN;

    /** Throws an {@link AssertionError} with the file of the first run that falls short. */
    public void check(AlgorithmProvider<?> algorithm) {
        var small = new Cluster(algorithm, algorithm.faultModel().fewestReplicas(1));
        var large = new Cluster(algorithm, 10);
        switch (this) {
            case LOSS_OF_F_REPLICAS ->
                List.of(small, new Cluster(algorithm, 6), large).forEach(Scenario::loseF);
            case SLOW_LINKS -> List.of(small, large).forEach(Scenario::slowLinks);
            case RESTART_OF_ALL -> List.of(small, new Cluster(algorithm, 7)).forEach(Scenario::restartAll);
            case SNAPSHOT_TRANSFER -> transferSnapshot(small);
            case STEADY_LEADER -> keepLeader(small);
            case QUIET_WHEN_IDLE -> idle(small);
        }
    }

    private record Cluster(AlgorithmProvider<?> algorithm, int replicas) {
        int tolerated() {
            return algorithm.faultModel().mostTolerated(replicas);
        }

        /** f ids, {@code step} apart. */
        List<Integer> ids(int first, int step) {
            return IntStream.range(0, tolerated())
                    .mapToObj(i -> (first + i * step) % replicas)
                    .toList();
        }

        Trial run(String spec, String... faults) {
            String cluster = "algorithm: {name: %s}, replicas: %d, seed: 1, warmup: 4s, drain: 5m,\n  "
                    .formatted(RandomExperiment.scalar(algorithm.name()), replicas);
            return Trial.run(Trial.file(cluster + spec, List.of(faults)), algorithm)
                    .assertPassed();
        }
    }

    private static void loseF(Cluster cluster) {
        String spec = "duration: 8s, workload: {rate: 10}, " + LAN;
        String loss = "{name: loss, at: 1s, target: {replicas: %s}, %s}";
        for (List<Integer> lost : List.of(cluster.ids(0, 1), cluster.ids(1, 1), cluster.ids(2, 2))) {
            requireServedWithin(5, cluster.run(spec, loss.formatted(lost, "crash: {}")));
        }
        for (String direction : List.of("both", "in", "out")) {
            requireServedWithin(
                    5,
                    cluster.run(spec, loss.formatted(cluster.ids(0, 1), "omission: {direction: " + direction + "}")));
        }
        if (cluster.algorithm().hasLeader()) {
            String leader = "{name: leader, at: 1s, target: {role: leader}, crash: {}}";
            String followers = "{name: followers, at: 900ms, target: {role: follower, count: %d}, crash: {}}"
                    .formatted(cluster.tolerated() - 1);
            requireServedWithin(
                    5, cluster.tolerated() == 1 ? cluster.run(spec, leader) : cluster.run(spec, followers, leader));
        }
    }

    private static void slowLinks(Cluster cluster) {
        String spec = "duration: 15s, workload: {rate: 20}, " + WAN;
        requireServedWithin(5, cluster.run(spec));
        requireServedWithin(
                15,
                cluster.run(
                        spec, "{name: loss, at: 1s, target: {replicas: %s}, crash: {}}".formatted(cluster.ids(0, 1))));
    }

    private static void restartAll(Cluster cluster) {
        requireServedWithin(
                10,
                cluster.run(
                        "duration: 10s, application: {name: kv}, workload: {rate: 100}, network: {latency: 5ms, jitter: 1ms}",
                        "{name: outage, at: 1s, every: 6s, duration: 500ms, crash: {}}"));
    }

    private static void transferSnapshot(Cluster cluster) {
        Trial trial = cluster.run(
                "duration: 50s, application: {name: kv}, workload: {rate: 200}, " + LAN,
                "{name: away, at: 0s, duration: 40s, target: {replicas: [2]}, crash: {}}",
                "{name: needed, at: 45s, target: {replicas: [1]}, crash: {}}");
        List<Long> positions = trial.all(RunEvent.Delivered.class)
                .filter(delivered -> delivered.replica() == 2)
                .map(RunEvent.Delivered::position)
                .distinct()
                .toList();
        trial.require(
                positions.stream().anyMatch(position -> position > positions.size()),
                "Replica 2 skipped no batch, so it took no snapshot from a peer.");
        requireServedWithin(5, trial);
    }

    private static void keepLeader(Cluster cluster) {
        Trial calm = cluster.run("duration: 10s, workload: {rate: 50}, " + LAN);
        requireServedWithin(1, calm);
        boolean takeTurns = changesOfLeader(calm) > cluster.replicas();
        String overload =
                "duration: 2s, workload: {rate: 10, payloadBytes: 1000, stages: [{at: 0s, rate: 10000}]}, network: {bandwidth: 50mbit}";
        for (Trial trial : List.of(
                calm,
                cluster.run(IDLE),
                cluster.run("duration: 20s, workload: {rate: 20}, " + WAN),
                cluster.run(overload))) {
            trial.require(
                    takeTurns || changesOfLeader(trial) == 0, "The leader changed without a fault: " + trial.leaders());
        }
    }

    private static long changesOfLeader(Trial trial) {
        return trial.all(RunEvent.LeaderSeen.class)
                .filter(seen -> seen.leader().isPresent())
                .skip(1)
                .filter(seen -> seen.atNs() >= 0)
                .count();
    }

    private static void idle(Cluster cluster) {
        Trial trial = cluster.run("duration: 6s, workload: {rate: 0.3, arrivals: constant}, " + LAN);
        double share = (double) trial.all(RunEvent.Usage.class)
                        .mapToLong(RunEvent.Usage::cpuNs)
                        .sum()
                / trial.all(RunEvent.Usage.class)
                        .mapToLong(RunEvent.Usage::spanNs)
                        .sum();
        trial.require(share < 0.1, "An idle replica used " + Math.round(100 * share) + "% of its core.");
        requireServedWithin(1, trial);
    }

    private static void requireServedWithin(int seconds, Trial trial) {
        Duration longest = trial.percentile(100);
        trial.require(
                longest.compareTo(Duration.ofSeconds(seconds)) <= 0,
                "A request waited %dms, and the limit is %ds.".formatted(longest.toMillis(), seconds));
    }
}

package dev.faultline.simulator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Draws a cluster, a load, links and faults from a seed. All faults end before the load does. */
final class RandomExperiment {
    private static final int HEALED_AT_MILLIS = 6000;

    private final long seed;
    private final RandomGenerator random;
    private final int replicas;
    private final int tolerated;

    RandomExperiment(long seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
        replicas = oneOf(1, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 7, 10);
        int most = (replicas - 1) / 2;
        tolerated = chance(0.85) ? most : random.nextInt(most + 1);
    }

    String file() {
        String spec =
                "seed: %d, replicas: %d, tolerate: %d, warmup: 500ms, duration: 7s, drain: 60s,\n  algorithm: %s,\n  application: {name: %s}, workload: %s,\n  network: %s"
                        .formatted(seed, replicas, tolerated, algorithm(), oneOf("kv", "noop"), workload(), network());
        return Trial.file(
                spec,
                IntStream.range(0, random.nextInt(1, 10)).mapToObj(this::fault).toList());
    }

    private String algorithm() {
        return "{name: minbft, parameters: {leaderTimeout: %s, skipSilentLeaders: %s, checkpointPeriod: %d, pipeline: %d, maxBatchBytes: %d}}"
                .formatted(
                        oneOf("200ms", "500ms", "500ms", "1s"),
                        chance(0.7),
                        oneOf(1, 4, 16, 16, 64, 256),
                        oneOf(1, 4, 64, 64),
                        oneOf(4096, 262144));
    }

    private String workload() {
        return "{rate: %d, payloadBytes: %d}".formatted(oneOf(3, 20, 50, 600 / replicas), oneOf(8, 128));
    }

    private String network() {
        int latency = oneOf(0, 1, 1, 5, 20, 40, 150);
        return "{latency: %dms, jitter: %dus, loss: %s, clients: {latency: %dms}}"
                .formatted(latency, latency * oneOf(0, 100, 500), oneOf("0%", "0%", "0%", "0.5%"), oneOf(0, 1, 20));
    }

    private String fault(int number) {
        int at = random.nextInt(HEALED_AT_MILLIS - 100);
        int duration = 1 + random.nextInt(Math.min(oneOf(200, 1500, 4000), HEALED_AT_MILLIS - at));
        return "{name: fault-%d, at: %dms, duration: %dms, %s}".formatted(number, at, duration, effect());
    }

    private String effect() {
        return switch (random.nextInt(replicas == 1 ? 2 : 9)) {
            case 0 -> target() + "crash: {}";
            case 1, 2, 3 -> target() + omission();
            case 4 ->
                target()
                        + "network: {%s, clients: %s}"
                                .formatted(
                                        oneOf(
                                                "extraLatency: 300ms",
                                                "loss: 10%",
                                                "bandwidth: 1mbit",
                                                "latency: 50ms, jitter: 50ms"),
                                        chance(0.2));
            case 5, 6 -> partition();
            case 7 -> "target: {role: leader}, crash: {}";
            default -> wipe();
        };
    }

    /** No algorithm survives the loss of more than f disks, so wipes keep to f replicas. They include the first leaders. */
    private String wipe() {
        return tolerated == 0
                ? target() + "crash: {}"
                : "target: {replicas: [%d]}, crash: {wipe: true}"
                        .formatted(Math.floorMod(seed % 3 + random.nextInt(tolerated), replicas));
    }

    private String omission() {
        String messages = oneOf(
                "Prepare",
                "Commit",
                "Checkpoint",
                "ViewChange",
                "NewView",
                "NewViewCommit",
                "Prepare, StreamPart",
                "Commit, Status",
                "NewViewCommit, StreamPart, Proofs");
        return "omission: {probability: %s, direction: %s, clients: %s%s}"
                .formatted(
                        oneOf("5%", "30%", "70%", "100%", "100%"),
                        oneOf("both", "in", "out"),
                        chance(0.2),
                        chance(0.3) ? ", messages: [" + messages + "]" : "");
    }

    private String partition() {
        var ids = new ArrayList<>(IntStream.range(0, replicas).boxed().toList());
        Collections.shuffle(ids, random);
        int cut = random.nextInt(1, replicas);
        return chance(0.6)
                ? "partition: {groups: [%s, %s], clients: %s}"
                        .formatted(ids.subList(0, cut), ids.subList(cut, replicas), chance(0.2))
                : "partition: {links: %s, oneWay: %s}"
                        .formatted(
                                ids.subList(0, cut).stream()
                                        .map(id -> List.of(ids.getLast(), id))
                                        .toList(),
                                chance(0.5));
    }

    private String target() {
        return oneOf(
                "",
                "target: {role: leader}, ",
                "target: {role: leader}, ",
                "target: {count: 1}, ",
                "target: {count: %d}, ".formatted(random.nextInt(1, replicas + 1)));
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}

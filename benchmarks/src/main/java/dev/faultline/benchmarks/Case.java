package dev.faultline.benchmarks;

import dev.faultline.benchmarks.peers.PeerSystem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One system under one load. Its name is its group and the system, as in {@code peak/raft}. */
record Case(String name, Contender contender, Load load, int warmupSeconds, int seconds) {
    private static final int WARMUP = 15;
    private static final int SECONDS = 10;

    /** Four replicas that sign keep the JIT busy this long, and gain too slowly for {@link Sample#steady} to notice. */
    private static final int SIGNING_WARMUP = 50;

    /** Its rate swings by half in cycles of about ten seconds, and a mean needs several. */
    private static final int JRAFT_SECONDS = 60;

    /** A 99th percentile needs more requests than a rate does. */
    private static final int LIGHT_SECONDS = 30;

    private static final Load LIGHT = Load.rate(1000);
    private static final Load PEAK = Load.concurrency(16_384);

    /** Bullshark has several rounds of four vertices under way, and fewer requests do not fill them. */
    private static final Load DEEP = Load.concurrency(65_536);

    String group() {
        return name.substring(0, name.indexOf('/'));
    }

    /** In the order of a round, in which Faultline and its peers alternate. */
    static List<Case> all(Path command) {
        var aeron = new Peer(PeerSystem.Name.AERON);
        var jraft = new Peer(PeerSystem.Name.JRAFT);
        var raft = new Faultline(command, "raft", List.of());
        var cases = new ArrayList<>(List.of(
                peak(command, "raft", PEAK, 2 * WARMUP),
                new Case("peak/aeron", aeron, PEAK, 2 * WARMUP, SECONDS),
                peak(command, "pbft", PEAK, SIGNING_WARMUP),
                new Case("peak/aeron-8k", new Peer(PeerSystem.Name.AERON_8K), PEAK, 2 * WARMUP, SECONDS),
                peak(command, "minbft", PEAK, 2 * WARMUP),
                new Case("peak/jraft", jraft, Load.concurrency(2048), 8 * WARMUP, JRAFT_SECONDS),
                peak(command, "hotstuff", PEAK, SIGNING_WARMUP),
                peak(command, "jolteon", PEAK, SIGNING_WARMUP),
                peak(command, "tee-rider", PEAK, 2 * WARMUP),
                peak(command, "bullshark", DEEP, SIGNING_WARMUP),
                new Case("light/aeron", aeron, LIGHT, 3 * WARMUP, LIGHT_SECONDS),
                new Case("light/raft", raft, LIGHT, 3 * WARMUP, LIGHT_SECONDS),
                new Case("light/jraft", jraft, LIGHT, 3 * WARMUP, LIGHT_SECONDS)));
        cases.add(wide(command, "kv", PEAK, "application.name=kv"));
        cases.add(wide(command, "bank", PEAK, "application.name=bank"));
        cases.add(wide(command, "4KiB", Load.concurrency(1024), "workload.payloadBytes=4096"));
        cases.add(wide(command, "64KiB", Load.concurrency(64), "workload.payloadBytes=65536"));
        cases.add(wide(command, "signed", PEAK, "algorithm.parameters.signedRequests=true"));
        cases.add(wide(command, "150ms", Load.concurrency(100_000), "network.latency=150ms"));
        return cases;
    }

    private static Case peak(Path command, String algorithm, Load load, int warmupSeconds) {
        return new Case(
                "peak/" + algorithm, new Faultline(command, algorithm, List.of()), load, warmupSeconds, SECONDS);
    }

    private static Case wide(Path command, String name, Load load, String setting) {
        return new Case("wide/" + name, new Faultline(command, "raft", List.of(setting)), load, WARMUP, SECONDS);
    }
}

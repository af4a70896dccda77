package dev.faultline.benchmarks;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The outcomes of one benchmark, and the ratios that its cases allow. */
record Comparison(String machine, List<Outcome> cases, List<Ratio> ratios) {
    record Ratio(String name, double value, String target, Verdict verdict) {}

    enum Verdict {
        MET,
        MISSED,
        /** The peer's rate still rose, so the ratio flatters. */
        UNSETTLED;

        static Verdict of(boolean reached, boolean peerSteady) {
            return !reached ? MISSED : peerSteady ? MET : UNSETTLED;
        }
    }

    private static final Map<String, Double> PEAK_TARGETS = Map.of(
            "peak/raft", 3.0,
            "peak/pbft", 1.5,
            "peak/minbft", 1.5,
            "peak/hotstuff", 0.5,
            "peak/jolteon", 0.5,
            "peak/tee-rider", 0.5,
            "peak/bullshark", 0.5);
    private static final double LATENCY_TARGET = 0.5;
    private static final int MEMORY_TARGET_MIB = 128;

    static Comparison of(String machine, List<Outcome> cases) {
        Map<String, Outcome> named = cases.stream().collect(toMap(Outcome::name, Function.identity()));
        var ratios = new ArrayList<Ratio>();
        for (String peer : List.of("peak/aeron", "peak/aeron-8k")) {
            Outcome aeron = named.get(peer);
            for (Outcome outcome : cases) {
                Double target = PEAK_TARGETS.get(outcome.name());
                if (aeron != null && target != null) {
                    double ratio = outcome.throughput() / aeron.throughput();
                    ratios.add(new Ratio(
                            outcome.name() + " to " + peer,
                            ratio,
                            "at least " + target,
                            Verdict.of(ratio >= target, aeron.steady())));
                }
            }
        }
        Outcome raft = named.get("light/raft");
        Outcome lightAeron = named.get("light/aeron");
        Outcome lightJRaft = named.get("light/jraft");
        if (raft != null && lightAeron != null && lightJRaft != null) {
            ratios.add(latency("p50", Outcome::p50Ms, raft, lightAeron, lightJRaft));
            ratios.add(latency("p99", Outcome::p99Ms, raft, lightAeron, lightJRaft));
        }
        if (raft != null) {
            ratios.add(new Ratio(
                    raft.name() + " memory to " + MEMORY_TARGET_MIB + " MiB",
                    raft.replicaMiB() / MEMORY_TARGET_MIB,
                    "under 1",
                    Verdict.of(raft.replicaMiB() < MEMORY_TARGET_MIB, true)));
        }
        return new Comparison(machine, cases, ratios);
    }

    private static Ratio latency(
            String name, ToDoubleFunction<Outcome> figure, Outcome ours, Outcome one, Outcome other) {
        double ratio = figure.applyAsDouble(ours) / Math.min(figure.applyAsDouble(one), figure.applyAsDouble(other));
        return new Ratio(
                ours.name() + " " + name + " to the better peer",
                ratio,
                "at most " + LATENCY_TARGET,
                Verdict.of(ratio <= LATENCY_TARGET, one.steady() && other.steady()));
    }

    String table() {
        var text = new StringBuilder(machine + "\n\n");
        text.append("%-16s %11s %23s %8s %8s %12s%n"
                .formatted("case", "requests/s", "range", "p50 ms", "p99 ms", "replica MiB"));
        for (Outcome outcome : cases) {
            text.append(String.format(
                    Locale.ROOT,
                    "%-16s %,11.0f %,10.0f - %,10.0f %8.2f %8.2f %12.0f%s%n",
                    outcome.name(),
                    outcome.throughput(),
                    Collections.min(outcome.throughputs()),
                    Collections.max(outcome.throughputs()),
                    outcome.p50Ms(),
                    outcome.p99Ms(),
                    outcome.replicaMiB(),
                    outcome.steady() ? "" : "  still rising"));
        }
        for (Ratio ratio : ratios) {
            text.append(String.format(
                    Locale.ROOT,
                    "%n%-36s %5.2f  %-13s %s",
                    ratio.name(),
                    ratio.value(),
                    ratio.target(),
                    ratio.verdict().name().toLowerCase(Locale.ROOT)));
        }
        return text.toString();
    }
}

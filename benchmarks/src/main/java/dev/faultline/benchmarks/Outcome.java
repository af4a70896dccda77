package dev.faultline.benchmarks;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** The medians of one case over its rounds. It is {@code steady} if the rate had stopped rising in each. */
record Outcome(
        String name,
        double throughput,
        double p50Ms,
        double p99Ms,
        double replicaMiB,
        boolean steady,
        List<Double> throughputs) {

    static Outcome of(String name, List<Sample> rounds) {
        return new Outcome(
                name,
                median(rounds, Sample::throughput),
                median(rounds, Sample::p50Ms),
                median(rounds, Sample::p99Ms),
                median(rounds, Sample::replicaMiB),
                rounds.stream().allMatch(Sample::steady),
                rounds.stream().map(Sample::throughput).toList());
    }

    private static double median(List<Sample> rounds, ToDoubleFunction<Sample> figure) {
        double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}

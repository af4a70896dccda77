package dev.faultline.benchmarks;

import java.util.List;

/**
 * What one run measured after its warm-up.
 *
 * @param confirmed in each second
 * @param replicaMiB the largest resident memory of a replica's JVM at the end
 */
public record Sample(List<Long> confirmed, double p50Ms, double p99Ms, double replicaMiB) {
    private static final double MOST_GROWTH = 1.1;

    double throughput() {
        return mean(confirmed);
    }

    public Sample withReplicaMiB(double measured) {
        return new Sample(confirmed, p50Ms, p99Ms, measured);
    }

    /** False while the rate still rises, as it does until the JIT has finished. */
    boolean steady() {
        int half = confirmed.size() / 2;
        return mean(confirmed.subList(half, confirmed.size())) <= MOST_GROWTH * mean(confirmed.subList(0, half));
    }

    private static double mean(List<Long> counts) {
        return counts.stream().mapToLong(Long::longValue).average().orElseThrow();
    }
}

package dev.faultline.orchestrator;

import dev.faultline.results.RunEvent;
import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.Unit;
import java.util.Arrays;
import java.util.stream.LongStream;

/** The latency of confirmed requests. Unlike a Micrometer timer, it takes a whole batch for one lock and no clock. */
final class LatencyHistogram implements Collector {
    private static final double NANOS_PER_SECOND = 1e9;
    /** From 0.1 ms to 70 s in six steps a decade, and then the rest. */
    private static final long[] UPPER_NANOS = LongStream.concat(
                    LongStream.iterate(10_000, unit -> unit <= 1_000_000_000, unit -> unit * 10)
                            .flatMap(unit ->
                                    LongStream.of(10, 15, 20, 30, 50, 70).map(step -> step * unit)),
                    LongStream.of(Long.MAX_VALUE))
            .toArray();

    private final Labels labels;
    private final long[] counts = new long[UPPER_NANOS.length];
    private double sumNanos;

    LatencyHistogram(String experiment) {
        labels = Labels.of(Metrics.EXPERIMENT, experiment);
    }

    synchronized void record(RunEvent.Confirmed batch) {
        int bucket = 0;
        // Backwards, latencies only rise.
        for (int i = batch.intendedNs().length - 1; i >= 0; i--) {
            long latency = batch.atNs() - batch.intendedNs()[i];
            while (latency > UPPER_NANOS[bucket]) {
                bucket++;
            }
            counts[bucket]++;
            sumNanos += (double) latency;
        }
    }

    @Override
    public HistogramSnapshot collect() {
        long[] seen;
        double sum;
        synchronized (this) {
            seen = counts.clone();
            sum = sumNanos / NANOS_PER_SECOND;
        }
        double[] bounds = Arrays.stream(UPPER_NANOS)
                .mapToDouble(nanos -> nanos == Long.MAX_VALUE ? Double.POSITIVE_INFINITY : nanos / NANOS_PER_SECOND)
                .toArray();
        return HistogramSnapshot.builder()
                .name("faultline_request_latency_seconds")
                .help("From a request's intended send time to its confirmation")
                .unit(Unit.SECONDS)
                .dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, seen))
                        .sum(sum)
                        .labels(labels)
                        .build())
                .build();
    }
}

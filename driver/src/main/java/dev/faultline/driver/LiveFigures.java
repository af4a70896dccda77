package dev.faultline.driver;

import dev.faultline.model.status.FaultStatus;
import dev.faultline.model.status.Progress;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.util.List;
import java.util.OptionalInt;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Throughput and latency between the last two ticks, for display. The result computes its own from the raw data. */
final class LiveFigures implements Recorder {
    private static final int DIGITS = 3;

    private final Histogram latencies = new Histogram(DIGITS);
    private long since;
    private @Nullable Double throughput;
    private @Nullable Double p50Ms;
    private @Nullable Double p99Ms;

    LiveFigures(long start) {
        since = start;
    }

    @Override
    public void record(RunEvent event) {
        if (event instanceof RunEvent.Confirmed confirmed) {
            for (long intended : confirmed.intendedNs()) {
                latencies.recordValue(confirmed.atNs() - intended);
            }
        } else if (event instanceof RunEvent.Tick(long now)) {
            throughput = latencies.getTotalCount() * 1e9 / (now - since);
            p50Ms = percentile(50);
            p99Ms = percentile(99);
            latencies.reset();
            since = now;
        }
    }

    private @Nullable Double percentile(double percent) {
        return latencies.getTotalCount() == 0 ? null : latencies.getValueAtPercentile(percent) / 1e6;
    }

    Progress progress(Progress.Stage stage, long now, OptionalInt leader, List<FaultStatus> faults) {
        Integer id = leader.isPresent() ? leader.getAsInt() : null;
        return new Progress(stage, Math.floorDiv(now, 1_000_000), id, throughput, p50Ms, p99Ms, faults);
    }
}

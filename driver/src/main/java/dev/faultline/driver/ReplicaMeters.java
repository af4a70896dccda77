package dev.faultline.driver;

import dev.faultline.core.Report;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Turns the running totals of one replica's process into the differences that a result holds. */
final class ReplicaMeters {
    private final int replica;
    private final Recorder recorder;
    private final Map<String, Report.Traffic> traffic = new HashMap<>();
    private Report.@Nullable Usage usage;
    private long usageClock;
    private boolean overflowed;

    ReplicaMeters(int replica, Recorder recorder) {
        this.replica = replica;
        this.recorder = recorder;
    }

    void onNewProcess() {
        traffic.clear();
        usage = null;
    }

    void record(Report.Sample sample, long now) {
        for (Report.Traffic total : sample.traffic()) {
            Report.Traffic before = Objects.requireNonNullElse(
                    traffic.put(total.type(), total), new Report.Traffic(total.type(), 0, 0, 0));
            if (!total.equals(before)) {
                recorder.record(new RunEvent.Traffic(
                        now,
                        replica,
                        total.type(),
                        total.sent() - before.sent(),
                        total.received() - before.received(),
                        total.omitted() - before.omitted()));
            }
        }
        sample.metrics().forEach((name, value) -> recorder.record(new RunEvent.Measured(now, replica, name, value)));
    }

    /** @param clock also runs while the replicas start, when the run's own time stands still */
    void record(Report.Usage total, long now, long clock) {
        if (usage != null && clock > usageClock) {
            recorder.record(new RunEvent.Usage(
                    now,
                    replica,
                    clock - usageClock,
                    total.cpuNanos() - usage.cpuNanos(),
                    total.memoryBytes().map(OptionalLong::of).orElse(OptionalLong.empty()),
                    total.sentBytes() - usage.sentBytes(),
                    total.receivedBytes() - usage.receivedBytes()));
        }
        usage = total;
        usageClock = clock;
        if (total.overflowed() > 0 && !overflowed) {
            overflowed = true;
            recorder.record(
                    new RunEvent.Warning("Replica " + replica + " dropped messages because a link's queue was full."));
        }
    }
}

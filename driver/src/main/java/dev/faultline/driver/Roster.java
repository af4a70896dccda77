package dev.faultline.driver;

import dev.faultline.core.Report;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What the replicas have reported: it records their evidence and measurements, and knows who has started or finished. */
final class Roster {
    private final int replicas;
    private final Recorder recorder;
    private final Leadership leadership;
    private final List<ReplicaMeters> meters;
    private final BitSet running = new BitSet();
    private final BitSet finished = new BitSet();
    private final Map<Integer, String> gaps = new TreeMap<>();

    Roster(int replicas, Recorder recorder) {
        this.replicas = replicas;
        this.recorder = recorder;
        leadership = new Leadership(replicas, recorder);
        meters = IntStream.range(0, replicas)
                .mapToObj(id -> new ReplicaMeters(id, recorder))
                .toList();
    }

    void take(int replica, Report report, long now, long clock) {
        switch (report) {
            case Report.Delivered batch ->
                recorder.record(new RunEvent.Delivered(
                        replica, batch.position(), batch.executed(), batch.batchHash(), batch.repliesHash()));
            case Report.StateHashed(long position, long hash) ->
                recorder.record(new RunEvent.StateHashed(replica, position, hash));
            case Report.InView view -> leadership.set(replica, view, now);
            case Report.Sample sample -> meters.get(replica).record(sample, now);
            case Report.Lied(String deed, String type, long count) ->
                recorder.record(new RunEvent.Lied(now, replica, deed, type, count));
            case Report.Timed(String type, long calls, List<Long> sampledNs) ->
                recorder.record(new RunEvent.Timed(now, replica, type, calls, sampledNs));
            case Report.Usage usage -> {
                // A process that was out of reach and is back does not start again.
                running.set(replica);
                meters.get(replica).record(usage, now, clock);
            }
            case Report.Started(boolean fresh) -> {
                running.set(replica);
                meters.get(replica).onNewProcess();
                recorder.record(new RunEvent.Lifecycle(
                        now, replica, "started", fresh ? "with empty storage" : "from its storage"));
            }
            case Report.Exited(boolean planned, String detail) ->
                gone(replica, planned ? "killed" : "exited", detail, now);
            case Report.Unreachable(String detail) -> {
                gaps.putIfAbsent(replica, detail);
                gone(replica, "unreachable", detail, now);
            }
            case Report.Finished() -> finished.set(replica);
            case Report.Hosted(String host) -> recorder.record(new RunEvent.Hosted(now, replica, host));
            case Report.SidecarRestarted(String sidecar) ->
                recorder.record(new RunEvent.SidecarRestarted(now, replica, sidecar));
            case Report.Declared _,
                    Report.OfShot _,
                    Report.Applied _,
                    Report.RoundTrip _,
                    Report.Failed _,
                    Report.InvariantBroken _ -> {}
        }
    }

    /** The process lives on, but does nothing more. */
    void halted(int replica, Report.Failed failure, long now) {
        gone(replica, "halted", "In " + failure.event() + ": " + failure.stackTrace(), now);
    }

    private void gone(int replica, String change, String detail, long now) {
        running.clear(replica);
        leadership.set(replica, null, now);
        recorder.record(new RunEvent.Lifecycle(now, replica, change, detail));
    }

    OptionalInt leader() {
        return leadership.leader();
    }

    boolean isRunning(int replica) {
        return running.get(replica);
    }

    boolean allFinished() {
        return finished.cardinality() == replicas;
    }

    /** Comes last, because a gap in the evidence of a replica that has since been distrusted does not count. */
    void recordGaps(long now) {
        for (int replica = finished.nextClearBit(0); replica < replicas; replica = finished.nextClearBit(replica + 1)) {
            gaps.putIfAbsent(replica, "it did not hand in its last evidence");
        }
        gaps.forEach((replica, reason) -> recorder.record(new RunEvent.EvidenceLost(now, replica, reason)));
    }
}

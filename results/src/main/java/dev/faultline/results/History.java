package dev.faultline.results;

import dev.faultline.model.status.Summary;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SequencedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All of a run but its requests, samples and evidence: how long it went on, its faults, its leaders and its mishaps. */
final class History implements Recorder {
    /** One firing of a fault. */
    record Activation(
            RunEvent.FaultFired fired,
            @Nullable Long appliedNs,
            @Nullable Long liftedNs) {}

    record LeaderChange(long atNs, long view, int previous, int leader) {}

    private final Map<Integer, Activation> activations = new LinkedHashMap<>();
    private final List<RunEvent.LeaderSeen> leaders = new ArrayList<>();
    private final Map<Integer, RunEvent.Distrusted> distrusted = new TreeMap<>();
    private final Map<Integer, RunEvent.Lifecycle> mishaps = new TreeMap<>();
    private final Map<Integer, RunEvent.Lifecycle> halts = new TreeMap<>();
    private final Map<Integer, Map<String, Long>> lies = new TreeMap<>();
    private final Map<Integer, RunEvent.SidecarRestarted> sidecarRestarts = new TreeMap<>();
    private final Map<Integer, List<String>> hosts = new TreeMap<>();
    private final SequencedSet<String> warnings = new LinkedHashSet<>();
    private RunEvent.@Nullable AssumptionsExceeded exceeded;
    private RunEvent.@Nullable LoadEnded loadEnded;
    private RunEvent.@Nullable Ended ended;
    private @Nullable Long goalNs;
    private long latestNs;

    @Override
    public void record(RunEvent event) {
        switch (event) {
            case RunEvent.Offered offered ->
                reach(Math.max(offered.sentNs(), offered.intendedNs()[offered.intendedNs().length - 1]));
            case RunEvent.Confirmed confirmed -> reach(confirmed.atNs());
            case RunEvent.Tick tick -> reach(tick.atNs());
            case RunEvent.FaultFired fired -> activations.put(fired.activation(), new Activation(fired, null, null));
            case RunEvent.FaultStepped stepped -> step(stepped);
            case RunEvent.LeaderSeen seen -> {
                leaders.add(seen);
                reach(seen.atNs());
            }
            case RunEvent.Distrusted liar -> distrusted.putIfAbsent(liar.replica(), liar);
            case RunEvent.Lifecycle change when isMishap(change) -> mishaps.putIfAbsent(change.replica(), change);
            case RunEvent.Lifecycle change
            when change.change().equals("halted") -> halts.putIfAbsent(change.replica(), change);
            case RunEvent.SidecarRestarted restart -> sidecarRestarts.putIfAbsent(restart.node(), restart);
            case RunEvent.Hosted hosted ->
                hosts.computeIfAbsent(hosted.replica(), _ -> new ArrayList<>()).add(hosted.host());
            case RunEvent.Lied lie ->
                lies.computeIfAbsent(lie.replica(), _ -> new TreeMap<>()).merge(lie.deed(), lie.count(), Long::sum);
            case RunEvent.Warning warning -> warnings.add(warning.text());
            case RunEvent.AssumptionsExceeded first when exceeded == null -> exceeded = first;
            case RunEvent.LoadEnded end -> {
                loadEnded = end;
                reach(end.atNs());
            }
            case RunEvent.GoalReached goal -> goalNs = goal.atNs();
            case RunEvent.Ended end -> ended = end;
            default -> {}
        }
    }

    private static boolean isMishap(RunEvent.Lifecycle change) {
        return change.change().equals("exited") || change.change().equals("unreachable");
    }

    private void step(RunEvent.FaultStepped stepped) {
        reach(stepped.atNs());
        activations.computeIfPresent(stepped.activation(), (_, known) -> switch (stepped.step()) {
            case APPLIED ->
                known.appliedNs() == null ? new Activation(known.fired(), stepped.atNs(), known.liftedNs()) : known;
            case CHANGED -> known;
            case LIFTED -> new Activation(known.fired(), known.appliedNs(), stepped.atNs());
        });
    }

    private void reach(long atNs) {
        latestNs = Math.max(latestNs, atNs);
    }

    /** When the run stopped waiting for confirmations, or its recording breaks off; never before time zero. */
    long endNs() {
        return ended == null ? latestNs : Math.max(0, ended.drainedNs());
    }

    /** Zero if the run ended in the warm-up. */
    long durationNs() {
        return loadEnded == null ? endNs() : Math.max(0, loadEnded.atNs());
    }

    Summary.Ending ending() {
        return ended == null
                ? Summary.Ending.ABANDONED
                : switch (ended.ending()) {
                    case COMPLETED -> Summary.Ending.COMPLETED;
                    case INTERRUPTED -> Summary.Ending.INTERRUPTED;
                    case FAILED -> Summary.Ending.FAILED;
                };
    }

    String endingDetail() {
        return ended == null ? "the recording process was killed, or could not write" : ended.detail();
    }

    @Nullable
    Long goalNs() {
        return goalNs;
    }

    List<Activation> activations() {
        return List.copyOf(activations.values());
    }

    List<RunEvent.LeaderSeen> leaders() {
        return leaders;
    }

    /** From time zero to the end of the drain. A new view under the same leader is no change. */
    List<LeaderChange> leaderChanges() {
        List<LeaderChange> changes = new ArrayList<>();
        OptionalInt previous = OptionalInt.empty();
        for (RunEvent.LeaderSeen seen : leaders) {
            if (seen.leader().isPresent()) {
                if (previous.isPresent()
                        && !previous.equals(seen.leader())
                        && seen.atNs() >= 0
                        && seen.atNs() <= endNs()) {
                    changes.add(new LeaderChange(
                            seen.atNs(),
                            seen.view(),
                            previous.getAsInt(),
                            seen.leader().getAsInt()));
                }
                previous = seen.leader();
            }
        }
        return changes;
    }

    Collection<RunEvent.Distrusted> distrusted() {
        return distrusted.values();
    }

    /** For each replica, the first time that it ended or was lost although no fault asked for that. */
    Collection<RunEvent.Lifecycle> mishaps() {
        return mishaps.values();
    }

    /** For each replica, the first time that a handler threw because of a fault. */
    Collection<RunEvent.Lifecycle> halts() {
        return halts.values();
    }

    /** The first of each pod. */
    Collection<RunEvent.SidecarRestarted> sidecarRestarts() {
        return sidecarRestarts.values();
    }

    List<Summary.Hosts> hosts() {
        return hosts.entrySet().stream()
                .map(replica -> new Summary.Hosts(
                        replica.getKey(), replica.getValue().stream().distinct().toList()))
                .toList();
    }

    List<Summary.Lies> lies() {
        var totals = new ArrayList<Summary.Lies>();
        lies.forEach(
                (replica, deeds) -> deeds.forEach((deed, count) -> totals.add(new Summary.Lies(replica, deed, count))));
        return totals;
    }

    SequencedSet<String> warnings() {
        return warnings;
    }

    Optional<RunEvent.AssumptionsExceeded> assumptionsExceeded() {
        return Optional.ofNullable(exceeded);
    }
}

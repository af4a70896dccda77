package dev.faultline.results;

import dev.faultline.model.status.MemoryResult;
import dev.faultline.model.status.MemoryResult.Outcome;
import dev.faultline.model.status.Summary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the activations of memory faults. Damage may show late, so each is blamed for all that follows it. */
final class MemoryTrials implements Recorder {
    /** For each corrupted replica, the highest position at which it differs from a sound one. */
    static final String DIVERGENCE = """
            WITH evidence AS (
                SELECT position, replica, trusted, 'batch' AS kind, [batch_hash, replies_hash] AS hashes FROM deliveries
                UNION ALL SELECT position, replica, trusted, 'state', [state_hash] FROM states),
            targets AS (SELECT replica FROM injections WHERE error IS NULL)
            SELECT target.replica, max(position) FROM evidence target JOIN evidence sound USING (position, kind)
            WHERE target.replica IN (FROM targets) AND sound.replica NOT IN (FROM targets) AND sound.trusted
                AND target.hashes <> sound.hashes
            GROUP BY target.replica""";

    /** A figure is worse than usual from twice its size on, plus a margin for the noise of a real machine. */
    private static final double STALL_MARGIN_MS = 100;

    private static final double LATENCY_MARGIN_MS = 1;

    /**
     * What the whole run showed.
     *
     * @param divergence as {@link #DIVERGENCE} gives it
     */
    record Findings(
            SafetyCheck.Verdict verdict,
            Map<Integer, Long> divergence,
            boolean partial,
            List<Summary.Second> timeline,
            Stalls.@Nullable Stall outage) {}

    private static final class Trial {
        final List<RunEvent.Injected> attempts = new ArrayList<>();
        boolean clientMisled;

        List<RunEvent.Injected> writes() {
            return attempts.stream()
                    .filter(attempt -> attempt.injection().error() == null)
                    .toList();
        }
    }

    private final int replicas;

    /** A latency for each batch that the last second of the warm-up confirmed. */
    private final List<Double> warmupMs = new ArrayList<>();

    private final Map<Integer, Trial> trials = new HashMap<>();
    private final Map<Integer, Long> lastCrashNs = new HashMap<>();
    private final Set<Integer> silent = new HashSet<>();
    private final Set<Integer> unreachable = new HashSet<>();
    private final Set<Integer> unsound = new HashSet<>();

    MemoryTrials(int replicas) {
        this.replicas = replicas;
    }

    @Override
    public void record(RunEvent event) {
        switch (event) {
            case RunEvent.FaultFired fired
            when fired.kind().equals("memory") -> trials.put(fired.activation(), new Trial());
            case RunEvent.Injected attempt -> {
                Objects.requireNonNull(trials.get(attempt.activation()))
                        .attempts
                        .add(attempt);
                if (attempt.injection().error() == null) {
                    unsound.add(attempt.injection().replica());
                }
            }
            case RunEvent.Confirmed done
            when done.atNs() < 0 && done.atNs() >= -Census.SECOND_NS ->
                warmupMs.add((double) (done.atNs() - done.intendedNs()[done.intendedNs().length / 2]) / 1e6);
            case RunEvent.ClientMisled _ -> trials.values().forEach(trial -> trial.clientMisled = true);
            case RunEvent.Distrusted liar -> unsound.add(liar.replica());
            case RunEvent.Lifecycle change
            when Set.of("halted", "exited").contains(change.change()) ->
                lastCrashNs.put(change.replica(), change.atNs());
            case RunEvent.Lifecycle change
            when change.change().equals("unreachable") -> unreachable.add(change.replica());
            case RunEvent.EvidenceLost loss -> silent.add(loss.replica());
            default -> {}
        }
    }

    /** Null for another kind of fault. */
    @Nullable
    MemoryResult resultOf(int activation, Findings run) {
        Trial trial = trials.get(activation);
        if (trial == null) {
            return null;
        }
        List<RunEvent.Injected> writes = trial.writes();
        Boolean otherwise = unsound.size() < replicas ? Boolean.FALSE : null;
        boolean diverged = writes.stream()
                .anyMatch(
                        write -> run.divergence().getOrDefault(write.injection().replica(), -1L) >= write.position());
        return new MemoryResult(
                (trial.clientMisled && !writes.isEmpty()) ? Boolean.TRUE : otherwise,
                diverged ? Boolean.TRUE : otherwise,
                trial.attempts.stream().map(RunEvent.Injected::injection).toList());
    }

    /** Null for another kind of fault. {@code stall} is the longest under the activation. */
    @Nullable
    Outcome outcomeOf(int activation, Stalls.@Nullable Stall stall, Findings run) {
        Trial trial = trials.get(activation);
        return trial == null ? null : judge(trial.writes(), stall, run);
    }

    private Outcome judge(List<RunEvent.Injected> writes, Stalls.@Nullable Stall stall, Findings run) {
        // A write of the value that was there is no fault, and would raise the rate of masked ones.
        if (writes.stream()
                        .map(RunEvent.Injected::injection)
                        .allMatch(write -> Objects.equals(write.oldBytes(), write.newBytes()))
                || writes.stream().anyMatch(write -> write.injection().raced())) {
            return Outcome.INVALID;
        }
        Summary.Violation violation = run.verdict().violation();
        if (violation != null) {
            Long position = violation.position();
            boolean afterwards = position == null || writes.stream().anyMatch(write -> position >= write.position());
            return afterwards ? Outcome.DIVERGED : Outcome.INVALID;
        }
        int second = (int) Math.clamp(
                writes.getFirst().atNs() / Census.SECOND_NS, 0, run.timeline().size());
        List<Summary.Second> usual = usualBefore(second, run.timeline());
        double longStallNs = (2 * median(usual, Summary.Second::p99Ms) + STALL_MARGIN_MS) * 1e6;
        Stalls.Stall outage = run.outage();
        if (outage != null && outage.lengthNs() > longStallNs) {
            boolean downBefore = writes.getFirst().atNs() - outage.startNs() > longStallNs;
            return run.partial() || downBefore ? Outcome.INVALID : Outcome.HUNG;
        }
        // A supervisor is another process than its replica, so its lost connection is no sign of a hang.
        if (hitAny(writes, unreachable)) {
            return Outcome.INVALID;
        }
        if (hitAny(writes, silent)) {
            return run.partial() ? Outcome.INVALID : Outcome.HUNG;
        }
        if (writes.stream()
                .anyMatch(write ->
                        lastCrashNs.getOrDefault(write.injection().replica(), Long.MIN_VALUE) >= write.atNs())) {
            return Outcome.CRASHED;
        }
        if (run.partial() || run.verdict().safety() == Summary.Safety.UNKNOWN) {
            return Outcome.INVALID;
        }
        double latency = median(run.timeline().subList(second, run.timeline().size()), Summary.Second::p50Ms);
        boolean stalled = stall != null && stall.lengthNs() > longStallNs;
        return stalled || latency > 2 * median(usual, Summary.Second::p50Ms) + LATENCY_MARGIN_MS
                ? Outcome.SLOWED
                : Outcome.MASKED;
    }

    /** The second just before a write is the last resort, since the write may hold up that second's last requests. */
    private List<Summary.Second> usualBefore(int second, List<Summary.Second> timeline) {
        if (second > 1) {
            return timeline.subList(0, second - 1);
        }
        if (!warmupMs.isEmpty()) {
            return List.of(endOfWarmup());
        }
        return second == 0 ? timeline : timeline.subList(0, 1);
    }

    private Summary.Second endOfWarmup() {
        List<Double> sorted = warmupMs.stream().sorted().toList();
        int last = sorted.size() - 1;
        return new Summary.Second(
                -1, sorted.size(), sorted.size(), sorted.get(last / 2), sorted.get(last * 99 / 100), null);
    }

    private static boolean hitAny(List<RunEvent.Injected> writes, Set<Integer> replicas) {
        return writes.stream()
                .anyMatch(write -> replicas.contains(write.injection().replica()));
    }

    /** The lower median over the seconds that have the figure; zero if none has. */
    private static double median(List<Summary.Second> seconds, Function<Summary.Second, @Nullable Double> figure) {
        List<Double> sorted = seconds.stream()
                .flatMap(second -> Stream.ofNullable(figure.apply(second)))
                .sorted()
                .toList();
        return sorted.isEmpty() ? 0 : sorted.get((sorted.size() - 1) / 2);
    }
}

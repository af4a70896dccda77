package dev.faultline.results;

import dev.faultline.model.status.Summary;
import dev.faultline.model.status.Summary.FaultResult;
import dev.faultline.results.History.Activation;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's figures, from two passes over its recording. Times are exact nanoseconds until they enter the summary. */
final class Figures {
    private final RunHeader header;
    private final History history = new History();
    private final Census census = new Census();
    private final MemoryTrials trials;
    private final EditTimes edits = new EditTimes();
    private final LinkFigures links = new LinkFigures();
    private final Strain strain;
    private final Latencies latencies;
    private final Stalls stalls;
    private long confirmedInDuration;

    Figures(Recording recording) throws IOException {
        header = recording.header();
        trials = new MemoryTrials(header.replicas());
        strain = new Strain(header);
        var overtaken = new Stalls.Overtaken();
        recording
                .events(
                        history.andThen(trials)
                                .andThen(overtaken)
                                .andThen(links)
                                .andThen(edits)
                                .andThen(strain),
                        census::add)
                .toTheEnd();
        links.warning().ifPresent(history.warnings()::addFirst);
        latencies = new Latencies(census);
        stalls = new Stalls(history.activations(), overtaken);
        recording.requests(stalls, this::rank).toTheEnd();
        stalls.end(history.endNs());
    }

    private void rank(Outcome outcome) {
        latencies.add(outcome);
        if (outcome.confirmedNs() >= 0 && outcome.confirmedNs() < history.durationNs()) {
            confirmedInDuration += outcome.intendedNs().length;
        }
    }

    History history() {
        return history;
    }

    Summary summary(SafetyCheck.Verdict ofEvidence, Map<Integer, Long> divergence) {
        SafetyCheck.Verdict verdict = header.hasGoal() && !header.simulated()
                ? new SafetyCheck.Unknown("The goal and the safety properties of " + header.algorithm()
                        + " were not checked: only a simulation sees all nodes at once.")
                : ofEvidence;
        List<Summary.ObjectiveResult> objectives = header.hasGoal() && header.simulated() && history.goalNs() == null
                ? List.of(new Summary.ObjectiveResult("goal", "to hold", null, false))
                : header.objectives().stream()
                        .map(limit -> limit.judge(census.offered == 0 ? null : valueOf(limit.figure())))
                        .toList();
        boolean partial = history.ending() != Summary.Ending.COMPLETED || history.durationNs() == 0;
        Summary.Safety safety = verdict.safety();
        List<Summary.Second> timeline = timeline();
        var findings = new MemoryTrials.Findings(verdict, divergence, partial, timeline, stalls.outage());
        return new Summary(
                Summary.FORMAT_VERSION,
                header.experiment(),
                header.backend(),
                header.algorithm(),
                header.application(),
                header.replicas(),
                header.tolerate(),
                header.seed(),
                header.networkEngine(),
                header.startedAt(),
                history.ending(),
                history.endingDetail(),
                partial,
                millis(history.durationNs()),
                !partial && safety == Summary.Safety.HELD && objectives.stream().allMatch(Summary.ObjectiveResult::met),
                safety,
                verdict.detail(),
                verdict.violation(),
                history.assumptionsExceeded().isPresent(),
                objectives,
                new Summary.RequestCounts(census.offered, census.confirmed, census.offered - census.confirmed),
                throughput(),
                latency(),
                millisOrNull(lengthOf(stalls.longest())),
                millisOrNull(history.goalNs()),
                leaderChanges(),
                history.activations().stream()
                        .map(activation -> fault(activation, findings))
                        .toList(),
                history.lies(),
                links.results(),
                timeline,
                Stream.concat(
                                Warnings.of(header, history, census, stalls).stream(),
                                strain.warnings(history, timeline).stream())
                        .toList(),
                history.hosts(),
                header.environment());
    }

    private @Nullable Number valueOf(Limit.Figure figure) {
        return switch (figure) {
            case P50 -> latencies.overall().p50Ns();
            case P99 -> latencies.overall().p99Ns();
            case LONGEST_STALL -> lengthOf(stalls.longest());
            case RECOVERY -> slowestRecoveryNs();
            case LEADER_CHANGES -> leaderChanges();
            case THROUGHPUT -> throughput();
        };
    }

    private @Nullable Double throughput() {
        return history.durationNs() == 0
                ? null
                : (double) confirmedInDuration * Census.SECOND_NS / (double) history.durationNs();
    }

    private Summary.Latency latency() {
        boolean allConfirmed = census.offered > 0 && census.confirmed == census.offered;
        Latencies.Percentiles percentiles = latencies.overall();
        return new Summary.Latency(
                allConfirmed ? census.totalLatencyNs / (double) census.confirmed / 1e6 : null,
                millisOrNull(percentiles.p50Ns()),
                millisOrNull(percentiles.p99Ns()),
                millisOrNull(latencies.p999Ns()),
                allConfirmed ? millis(census.longestLatencyNs) : null);
    }

    private @Nullable Integer leaderChanges() {
        boolean everLed =
                history.leaders().stream().anyMatch(seen -> seen.leader().isPresent());
        return everLed && history.durationNs() > 0 ? history.leaderChanges().size() : null;
    }

    private FaultResult fault(Activation activation, MemoryTrials.Findings findings) {
        RunEvent.FaultFired fired = activation.fired();
        return new FaultResult(
                fired.name(),
                fired.kind(),
                fired.replicas(),
                millis(fired.plannedNs()),
                millisOrNull(activation.appliedNs()),
                millisOrNull(activation.liftedNs()),
                millisOrNull(edits.longestNs(fired.activation())),
                millisOrNull(lengthOf(stalls.longestOf(activation))),
                millisOrNull(stalls.recoveryNs(activation)),
                trials.outcomeOf(fired.activation(), stalls.longestOf(activation), findings),
                trials.resultOf(fired.activation(), findings));
    }

    private @Nullable Long slowestRecoveryNs() {
        Long slowest = null;
        for (Activation activation : history.activations()) {
            Long recovery = stalls.recoveryNs(activation);
            if (recovery == null) {
                return null;
            }
            slowest = slowest == null ? recovery : Math.max(slowest, recovery);
        }
        return slowest;
    }

    /** Covers the duration, and the drain up to its last confirmation. */
    private List<Summary.Second> timeline() {
        if (history.durationNs() == 0) {
            return List.of();
        }
        census.second(history.durationNs() - 1);
        List<Summary.Second> timeline = new ArrayList<>();
        Deque<RunEvent.LeaderSeen> coming = new ArrayDeque<>(history.leaders());
        OptionalInt leader = OptionalInt.empty();
        for (int index = 0; index < census.seconds.size(); index++) {
            while (!coming.isEmpty()
                    && coming.getFirst().atNs() < (index + 1) * Census.SECOND_NS
                    && coming.getFirst().atNs() <= history.endNs()) {
                leader = coming.removeFirst().leader();
            }
            Census.Second second = census.seconds.get(index);
            Latencies.Percentiles percentiles = latencies.inSecond(index);
            timeline.add(new Summary.Second(
                    index,
                    second.offered,
                    second.confirmations,
                    millisOrNull(percentiles.p50Ns()),
                    millisOrNull(percentiles.p99Ns()),
                    leader.isPresent() ? leader.getAsInt() : null));
        }
        return timeline;
    }

    private static @Nullable Long lengthOf(Stalls.@Nullable Stall stall) {
        return stall == null ? null : stall.lengthNs();
    }

    private static double millis(long nanos) {
        return (double) nanos / 1e6;
    }

    private static @Nullable Double millisOrNull(@Nullable Long nanos) {
        return nanos == null ? null : millis(nanos);
    }
}

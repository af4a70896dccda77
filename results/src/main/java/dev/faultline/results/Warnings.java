package dev.faultline.results;

import static dev.faultline.results.Limit.roughly;

import dev.faultline.model.status.Summary;
import dev.faultline.results.History.Activation;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says what makes a run's figures suspect, the weightiest first. */
final class Warnings {
    private static final int FEWEST_FOR_P99 = 100;
    private static final long TOLERATED_FAULT_DELAY_NS = 100_000_000;

    private final SequencedSet<String> warnings = new LinkedHashSet<>();

    private Warnings() {}

    static List<String> of(RunHeader header, History history, Census census, Stalls stalls) {
        var found = new Warnings();
        found.ofEnding(history);
        if (header.hasGoal()) {
            found.ofGoal(header, history);
        } else {
            found.ofRequests(history, census);
        }
        found.ofGenerator(census, stalls.longest());
        found.ofReplicas(history);
        found.ofSidecars(header, history);
        found.ofLies(history);
        found.ofFaults(history);
        if (history.activations().isEmpty()
                && header.objectives().stream().anyMatch(limit -> limit.figure() == Limit.Figure.RECOVERY)) {
            found.add("No fault fired, so the recovery objective has no value.");
        }
        found.ofRecovery(history, stalls);
        found.warnings.addAll(history.warnings());
        return List.copyOf(found.warnings);
    }

    private void ofEnding(History history) {
        if (history.ending() == Summary.Ending.ABANDONED) {
            add("The recording breaks off, so requests that were due but still waited to be sent are missing from it.");
        }
        if (history.durationNs() == 0) {
            add("The run ended before its warm-up did, so nothing was measured.");
        } else if (history.ending() != Summary.Ending.COMPLETED) {
            add(
                    "The run did not complete (%s): the figures cover %s of load.",
                    history.ending(), roughly(history.durationNs()));
        }
    }

    private void ofGoal(RunHeader header, History history) {
        if (header.simulated() && history.goalNs() == null) {
            add("The goal never held.");
        }
    }

    private void ofRequests(History history, Census census) {
        if (census.offered == 0 && history.durationNs() > 0) {
            add("No request was offered after the warm-up, so there are no latencies and no objective is met.");
        } else if (census.confirmed < census.offered) {
            add(
                    "%,d of %,d requests were never confirmed. They rank last, and a latency that depends on them is null.",
                    census.offered - census.confirmed, census.offered);
        }
        if (census.offered > 0 && census.offered < FEWEST_FOR_P99) {
            add("With fewer than %d requests, p99 is simply the slowest.", FEWEST_FOR_P99);
        }
    }

    private void ofGenerator(Census census, Stalls.@Nullable Stall longest) {
        boolean movesP99 = census.late > census.offered / 100;
        boolean mayBeTheStall = census.late > 0 && longest != null && census.longestLagNs >= longest.lengthNs() / 2;
        if (movesP99 || mayBeTheStall) {
            add(
                    "The load generator fell behind: it sent %,d of %,d requests over %s late, by up to %s. Latencies and stalls include that.",
                    census.late, census.offered, roughly(Census.TOLERATED_LAG_NS), roughly(census.longestLagNs));
        }
        if (census.heldBack + census.neverSent > 0) {
            add(
                    "%,d of %,d requests had to wait for a free client or for room to be sent%s. Their latencies include the wait.",
                    census.heldBack + census.neverSent,
                    census.offered,
                    census.neverSent == 0
                            ? ""
                            : String.format(Locale.ROOT, ", and %,d of them never were", census.neverSent));
        }
    }

    private void ofReplicas(History history) {
        history.assumptionsExceeded()
                .ifPresent(exceeded -> add(
                        "At %s the faults went beyond what the algorithm tolerates: %s",
                        roughly(exceeded.atNs()), sentence(exceeded.reason())));
        for (RunEvent.Lifecycle mishap : history.mishaps()) {
            add(
                    "At %s replica %d %s, which no fault asked for: %s",
                    roughly(mishap.atNs()),
                    mishap.replica(),
                    mishap.change().equals("exited") ? "exited" : "became " + mishap.change(),
                    sentence(mishap.detail().replaceFirst(":\n", ": ")));
        }
        for (RunEvent.Lifecycle halt : history.halts()) {
            add(
                    "At %s replica %d threw and halted, which counts as a fault's effect. %s",
                    roughly(halt.atNs()), halt.replica(), sentence(halt.detail()));
        }
        for (RunEvent.Distrusted liar : history.distrusted()) {
            add(
                    "From %s on the safety check leaves out replica %d: %s",
                    roughly(liar.atNs()), liar.replica(), sentence(liar.reason()));
        }
    }

    private void ofSidecars(RunHeader header, History history) {
        for (RunEvent.SidecarRestarted restart : history.sidecarRestarts()) {
            add(
                    "At %s the %s sidecar of %s was back from a restart that no fault asked for; faults may have waited for it.",
                    roughly(restart.atNs()),
                    restart.sidecar(),
                    restart.node() < header.replicas()
                            ? "replica " + restart.node()
                            : restart.node() == header.replicas()
                                    ? "the orchestrator"
                                    : "load generator " + (restart.node() - header.replicas()));
        }
    }

    private void ofLies(History history) {
        for (Summary.Lies lies : history.lies()) {
            if (lies.count() == 0) {
                add("Replica %d was to lie, but sent no %s message.", lies.replica(), lies.deed());
            }
        }
    }

    private void ofFaults(History history) {
        Set<String> named = new HashSet<>();
        for (Activation activation : history.activations()) {
            RunEvent.FaultFired fired = activation.fired();
            Long appliedNs = activation.appliedNs();
            if (appliedNs == null) {
                // An injector that fails says why.
                if (!fired.kind().equals("memory")) {
                    add("Fault %s fired, but the replicas never confirmed it.", fired.name());
                }
            } else if (appliedNs - Math.max(0, fired.plannedNs()) > TOLERATED_FAULT_DELAY_NS
                    && named.add(fired.name())) {
                add(
                        "Fault %s was applied %s later than planned, and its recovery counts from then.",
                        fired.name(), roughly(appliedNs - fired.plannedNs()));
            }
        }
    }

    private void ofRecovery(History history, Stalls stalls) {
        Set<String> named = new HashSet<>();
        for (Activation activation : history.activations()) {
            Stalls.Stall stall = stalls.longestOf(activation);
            Long recoveryNs = stalls.recoveryNs(activation);
            if (stall != null
                    && recoveryNs != null
                    && Recoveries.isUnclear((double) stall.lengthNs(), (double) recoveryNs)
                    && named.add(activation.fired().name())) {
                add(
                        "The longest stall under fault %s lasted only %s and ended %s after its start, so that recovery time may have another cause.",
                        activation.fired().name(), roughly(stall.lengthNs()), roughly(recoveryNs));
            }
        }
    }

    private static String sentence(String text) {
        String line = text.lines().findFirst().orElse("no more is known").strip();
        return line.endsWith(".") ? line : line + ".";
    }

    @SuppressWarnings("AnnotateFormatMethod") // That annotation would need a dependency.
    private void add(String format, Object... values) {
        warnings.add(String.format(Locale.ROOT, format, values));
    }
}

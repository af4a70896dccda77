package dev.faultline.cli;

import dev.faultline.model.status.FaultStatus;
import dev.faultline.model.status.Progress;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shows a run as it goes. A line stays when the stage, the leader or the active faults change. Between those a terminal
 * has one line that is redrawn, and a log gets a line for each second, which a long simulation thins out.
 */
final class ProgressLine {
    private static final long REDRAW_NS = 50_000_000;
    private static final long LOG_NS = 500_000_000;
    private static final int UNTHINNED_LINES = 100;
    private static final int MOST_FAULTS_NAMED = 5;

    private final Terminal terminal;
    private final LongSupplier wallNanos;
    private final Set<String> failures = new HashSet<>();
    private Progress.@Nullable Stage keptStage;
    private String keptState = "";
    private long keptSecond = Long.MIN_VALUE;
    private long keptLines;
    private long shownNs;

    ProgressLine(Terminal terminal, LongSupplier wallNanos) {
        this.terminal = terminal;
        this.wallNanos = wallNanos;
        shownNs = wallNanos.getAsLong();
    }

    void show(Progress progress) {
        if (progress.stage() == Progress.Stage.ENDED) {
            return;
        }
        noteFailures(progress);
        long now = wallNanos.getAsLong();
        long second = Math.floorDiv(progress.elapsedMs(), 1_000);
        String state = state(progress);
        boolean due = now - shownNs >= (terminal.interactive() ? REDRAW_NS : LOG_NS);
        boolean worthKeeping =
                !state.equals(keptState) || (!terminal.interactive() && (due || keptLines < UNTHINNED_LINES));
        if (progress.stage() != keptStage || (worthKeeping && second != keptSecond && hasClock(progress))) {
            terminal.note(line(progress, state));
            keptStage = progress.stage();
            keptState = state;
            keptSecond = second;
            keptLines++;
            shownNs = now;
        } else if (due && terminal.interactive()) {
            terminal.status(line(progress, state));
            shownNs = now;
        }
    }

    private void noteFailures(Progress progress) {
        for (FaultStatus fault : progress.faults()) {
            if (fault.state() == FaultStatus.State.Failed && failures.add(fault.name() + fault.message())) {
                terminal.note("warning: fault '" + fault.name() + "' failed: " + fault.message());
            }
        }
    }

    private static boolean hasClock(Progress progress) {
        return progress.stage() != Progress.Stage.STARTING && progress.stage().compareTo(Progress.Stage.COLLECTING) < 0;
    }

    static String line(Progress progress) {
        return line(progress, state(progress));
    }

    private static String line(Progress progress, String state) {
        if (!hasClock(progress)) {
            return progress.stage() == Progress.Stage.STARTING
                    ? "starting the replicas"
                    : "collecting the replicas' evidence";
        }
        String stage = switch (progress.stage()) {
            case WARMING_UP -> "  (warm-up)";
            case DRAINING -> "  (draining)";
            default -> "";
        };
        return String.format(
                Locale.ROOT,
                "%6.1fs  %13s  p50 %-7s  p99 %-7s  %s%s",
                progress.elapsedMs() / 1e3,
                Figures.rate(progress.throughput()),
                Figures.span(progress.p50Ms()),
                Figures.span(progress.p99Ms()),
                state,
                stage);
    }

    private static String state(Progress progress) {
        List<String> active = progress.faults().stream()
                .filter(fault -> fault.state() == FaultStatus.State.Active)
                .map(FaultStatus::name)
                .toList();
        String named = String.join(", ", active.subList(0, Math.min(active.size(), MOST_FAULTS_NAMED)));
        String more = active.size() > MOST_FAULTS_NAMED ? " and " + (active.size() - MOST_FAULTS_NAMED) + " more" : "";
        return "leader " + (progress.leader() == null ? Figures.NONE : progress.leader()) + "  faults "
                + (active.isEmpty() ? Figures.NONE : named + more);
    }
}

package dev.faultline.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.faultline.cli.fetch.Submission;
import dev.faultline.model.Quantities;
import dev.faultline.model.control.EndedRun;
import dev.faultline.model.status.FaultStatus;
import dev.faultline.model.status.Progress;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Shows an Experiment or a Campaign in a cluster by its status, and decides when it will not start. */
final class ClusterProgress {
    private final Terminal terminal;
    private final Duration patience;
    private final LongSupplier wallNanos;
    private final ProgressLine line;
    private long waitingSinceNs;
    private boolean hasStarted;
    private String shownMessage = "";
    private int shownRuns;

    /** The cluster does not start the run. The message says why, and what mends that. */
    static final class NoStart extends Exception {
        private static final long serialVersionUID = 1;

        final boolean isBadInput;
        /** The status names no obstacle, so the operator may have died while the run went on. */
        final boolean mayHaveRun;

        NoStart(String cause, boolean isBadInput) {
            this(cause, isBadInput, false);
        }

        NoStart(String cause, boolean isBadInput, boolean mayHaveRun) {
            super(cause);
            this.isBadInput = isBadInput;
            this.mayHaveRun = mayHaveRun;
        }
    }

    ClusterProgress(Terminal terminal, Duration patience, LongSupplier wallNanos) {
        this.terminal = terminal;
        this.patience = patience;
        this.wallNanos = wallNanos;
        this.line = new ProgressLine(terminal, wallNanos);
        this.waitingSinceNs = wallNanos.getAsLong();
    }

    void show(JsonNode resource) throws NoStart {
        JsonNode status = resource.path("status");
        boolean isCampaign = resource.path("kind").asText().equals("Campaign");
        boolean isReady = ready(status).path("status").asText().equals("True");
        hasStarted |= Submission.hasEnded(resource)
                || (isCampaign
                        ? status.has("runs")
                        : status.path("phase").asText().equals("Running"));
        if (!hasStarted) {
            awaitStart(
                    status,
                    isCampaign && (isReady || resource.at("/spec/suspend").asBoolean()));
        }
        if (isCampaign) {
            showRuns(status, Submission.endedRuns(resource));
        } else if (status.has("figures") && !Submission.hasEnded(resource)) {
            line.show(progress(status));
        }
        String problem = status.path("problem").asText();
        String message = (problem.isEmpty() ? "" : problem + ": ")
                + status.path("message").asText();
        boolean isNews = !problem.isEmpty() || (!Submission.hasEnded(resource) && (isCampaign || !hasStarted));
        if (isNews && !message.equals(shownMessage)) {
            terminal.note(message);
        }
        shownMessage = message;
    }

    /** A campaign is ready while a run of it goes on, or has no reason not to. */
    private void awaitStart(JsonNode status, boolean isUnderWay) throws NoStart {
        String problem = status.path("problem").asText();
        String cause = problem + ": " + status.path("message").asText();
        if (isUnderWay) {
            waitingSinceNs = wallNanos.getAsLong();
        } else if (problem.equals("InvalidSpec")) {
            throw new NoStart(cause, true);
        } else if (problem.equals("DefinitionOutdated")
                || (problem.equals("CreationRefused") && !cause.contains("exceeded quota"))) {
            // Other problems may pass: a node or a quota becomes free, or a pull succeeds.
            throw new NoStart(cause, false);
        } else if (wallNanos.getAsLong() - waitingSinceNs > patience.toNanos()) {
            String reason = status.isEmpty()
                    ? "no operator has looked at it; install the chart, and let it watch this namespace"
                    : problem.isEmpty() ? status.path("message").asText() : cause;
            throw new NoStart(
                    reason + " (gave up after " + Quantities.formatDuration(patience) + "; see --start-timeout)",
                    false,
                    !status.isEmpty() && problem.isEmpty());
        }
    }

    private void showRuns(JsonNode status, List<EndedRun> runs) {
        for (EndedRun run : runs.subList(Math.min(shownRuns, runs.size()), runs.size())) {
            terminal.note("[%d/%d] %s: %s%s"
                    .formatted(
                            status.path("finished").asInt(),
                            status.path("total").asInt(),
                            run.name(),
                            run.verdict(),
                            run.message() == null ? "" : ", " + run.message()));
        }
        shownRuns = runs.size();
    }

    private static Progress progress(JsonNode status) {
        JsonNode figures = status.path("figures");
        long seconds = figures.path("elapsedSeconds").asLong();
        Progress.Stage loaded = seconds < 0 ? Progress.Stage.WARMING_UP : Progress.Stage.MEASURING;
        List<FaultStatus> faults = status.path("faults")
                .valueStream()
                .map(fault -> new FaultStatus(
                        fault.path("name").asText(),
                        FaultStatus.State.valueOf(fault.path("state").asText()),
                        List.of(),
                        fault.path("message").textValue()))
                .toList();
        return new Progress(
                ready(status).path("reason").asText().equals("Ending") ? Progress.Stage.DRAINING : loaded,
                seconds * 1000,
                status.has("leader") ? status.get("leader").asInt() : null,
                figure(figures, "throughput"),
                figure(figures, "p50Ms"),
                figure(figures, "p99Ms"),
                faults);
    }

    private static @Nullable Double figure(JsonNode figures, String name) {
        return figures.has(name) ? figures.get(name).asDouble() : null;
    }

    private static JsonNode ready(JsonNode status) {
        return status.path("conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals("Ready"))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}

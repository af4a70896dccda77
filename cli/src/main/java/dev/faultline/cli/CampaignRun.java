package dev.faultline.cli;

import dev.faultline.model.plan.CampaignCourse;
import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.plan.Repetition;
import dev.faultline.model.plan.Trial;
import dev.faultline.model.status.Progress;
import dev.faultline.model.status.RunVerdict;
import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary;
import dev.faultline.results.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/** Runs a campaign on this machine. */
final class CampaignRun {
    private static final long REDRAW_NS = 100_000_000;

    private final Terminal terminal;
    private final Runner runner;
    private final CampaignPlan plan;
    private final CampaignCourse course;
    private final CampaignFolder folder;

    private final Map<String, Summary> results = new ConcurrentHashMap<>();

    // Guarded by this.
    private int ended;
    private long shownNs = System.nanoTime();

    /** After a failure of the harness, such as a full disk, no more runs start. */
    private volatile boolean broken;

    CampaignRun(Runner runner, CampaignPlan plan, CampaignFolder folder) {
        this.terminal = runner.terminal();
        this.runner = runner;
        this.plan = plan;
        this.course = plan.course();
        this.folder = folder;
    }

    /** Writes {@code campaign.json} with the runs that have finished, however the campaign ends. */
    CampaignSummary run() throws IOException, InterruptedException {
        List<Callable<Boolean>> tasks =
                course.inOrder().stream().map(this::task).toList();
        Tasks outcomes = Tasks.run(tasks, course.parallelism());
        terminal.clearStatus();
        CampaignSummary summary = CampaignSummary.of(course, results, Map.of());
        folder.save(summary, terminal);
        outcomes.rethrow();
        return summary;
    }

    private Callable<Boolean> task(Repetition repetition) {
        return () -> {
            try {
                runOne(repetition);
                return true;
            } catch (Exception | Error e) {
                broken = true;
                throw e;
            }
        };
    }

    private void runOne(Repetition start) throws IOException, InterruptedException {
        Repetition repetition = start;
        for (Optional<Trial> next = start.next(); next.isPresent(); next = repetition.next()) {
            Trial trial = next.get();
            Optional<Summary> result = obtain(trial);
            if (result.isEmpty()) {
                return;
            }
            results.put(trial.name(), result.get());
            if (trial.rate().isPresent()) {
                terminal.note(outcome(trial));
            }
            repetition = repetition.after(RunVerdict.of(result.get()));
        }
        synchronized (this) {
            terminal.note("[%d/%d] %s"
                    .formatted(
                            ++ended,
                            course.runs(),
                            outcome(repetition.standing().trial())));
        }
    }

    /** Empty if the campaign was interrupted before the run had finished. */
    private Optional<Summary> obtain(Trial trial) throws IOException, InterruptedException {
        Optional<Summary> earlier = folder.earlier(trial.name());
        if (earlier.isPresent() || broken || runner.interruption().requested()) {
            return earlier;
        }
        CampaignPlan.Combination combination = plan.combinations().get(trial.group());
        Path out = folder.path().resolve(trial.name());
        runner.record(
                combination.run(trial), combination.jvmOptions(), out, progress -> show(course.title(trial), progress));
        return Optional.of(Results.finish(out)).filter(result -> !result.wasOnlyInterrupted());
    }

    private String outcome(Trial trial) {
        return course.title(trial) + ": " + SummaryText.verdict(Objects.requireNonNull(results.get(trial.name())));
    }

    private synchronized void show(String title, Progress progress) {
        if (terminal.interactive() && System.nanoTime() - shownNs > REDRAW_NS) {
            shownNs = System.nanoTime();
            terminal.status(ProgressLine.line(progress) + "  " + title);
        }
    }
}

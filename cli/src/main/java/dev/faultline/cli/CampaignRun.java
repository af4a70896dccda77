package dev.faultline.cli;

import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.status.Progress;
import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary;
import dev.faultline.results.CampaignSummary.Finished;
import dev.faultline.results.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/**
 * Runs a campaign. Every combination runs once before any runs again, so that a machine that slows down favors none,
 * and an interrupted campaign covers them evenly.
 */
final class CampaignRun {
    private static final long REDRAW_NS = 100_000_000;

    private final Terminal terminal;
    private final Runner runner;
    private final CampaignPlan plan;
    private final Path folder;

    // Guarded by this.
    private final List<SortedMap<Integer, Finished>> finished;
    private int ended;
    private long shownNs = System.nanoTime();

    /** After a failure of the harness, such as a full disk, no more runs start. */
    private volatile boolean broken;

    CampaignRun(Runner runner, CampaignPlan plan, Path folder) {
        this.terminal = runner.terminal();
        this.runner = runner;
        this.plan = plan;
        this.folder = folder;
        finished = Stream.<SortedMap<Integer, Finished>>generate(TreeMap::new)
                .limit(plan.combinations().size())
                .toList();
    }

    /** Writes {@code campaign.json} with the runs that have finished, however the campaign ends. */
    CampaignSummary run() throws IOException, InterruptedException {
        var tasks = new ArrayList<Callable<Boolean>>();
        for (int repetition = 0; repetition < plan.repetitions(); repetition++) {
            for (int group = 0; group < plan.combinations().size(); group++) {
                tasks.add(task(group, repetition));
            }
        }
        List<Future<Boolean>> outcomes;
        try (ExecutorService pool = Executors.newFixedThreadPool(plan.parallelism())) {
            outcomes = pool.invokeAll(tasks);
        }
        terminal.clearStatus();
        CampaignSummary summary = summarize();
        Results.save(folder, summary);
        for (Future<Boolean> outcome : outcomes) {
            rethrow(outcome);
        }
        return summary;
    }

    private Callable<Boolean> task(int group, int repetition) {
        return () -> {
            if (broken || runner.interruption().requested()) {
                return false;
            }
            try {
                runOne(group, repetition);
                return true;
            } catch (Exception | Error e) {
                broken = true;
                throw e;
            }
        };
    }

    private void runOne(int group, int repetition) throws IOException, InterruptedException {
        CampaignPlan.Combination combination = plan.combinations().get(group);
        String name = padded(group + 1, plan.combinations().size()) + "-r" + padded(repetition, plan.repetitions() - 1);
        String title = (name + " " + CampaignPlan.label(combination.parameters())).strip();
        Path out = folder.resolve(name);
        runner.record(
                combination.repetition(repetition),
                combination.jvmOptions(),
                out,
                (progress, _) -> show(title, progress));
        Summary summary = Results.finish(out);
        synchronized (this) {
            if (!summary.wasOnlyInterrupted()) {
                finished.get(group).put(repetition, new Finished(name, summary));
            }
            terminal.note("[%d/%d] %s: %s".formatted(++ended, plan.runs(), title, SummaryText.verdict(summary)));
        }
    }

    private synchronized void show(String title, Progress progress) {
        if (terminal.interactive() && System.nanoTime() - shownNs > REDRAW_NS) {
            shownNs = System.nanoTime();
            terminal.status(ProgressLine.line(progress) + "  " + title);
        }
    }

    private synchronized CampaignSummary summarize() {
        return CampaignSummary.of(
                plan, finished.stream().map(runs -> List.copyOf(runs.values())).toList());
    }

    /** So that the folders sort. */
    private static String padded(int number, int highest) {
        return "0"
                        .repeat(String.valueOf(highest).length()
                                - String.valueOf(number).length())
                + number;
    }

    private static void rethrow(Future<Boolean> outcome) throws IOException, InterruptedException {
        try {
            outcome.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        }
    }
}

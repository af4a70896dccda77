package dev.faultline.cli;

import dev.faultline.model.input.Resources;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.status.CheckSummary;
import dev.faultline.results.Results;
import dev.faultline.search.Bench;
import dev.faultline.search.Check;
import dev.faultline.search.Cores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Search simulated runs for performance bugs, and explain them.",
        sortOptions = false,
        footer = {
            "",
            "--set also reaches the check's own fields: runs=100, bounds.max=2s,",
            "faults.kinds=[crash]. Ctrl-C ends the search early and keeps its findings.",
            "",
            "Examples:",
            "  faultline check examples/randtree-check.yaml",
            "  faultline check examples/randtree-check.yaml \\",
            "    --set algorithm.parameters.joinRaceFixed=true"
        })
final class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    InputOptions input = new InputOptions();

    @Mixin
    OutOption out = new OutOption();

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Option(names = "--json", description = "Print check.json in place of the summary.")
    boolean json;

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        PluginOptions.Loaded loaded = plugins.load(terminal);
        var planner = new Planner(loaded.catalog());
        Resources resources = input.parse(input.read());
        CheckPlan plan = resources.onlyCheck().plan(planner);
        List<String> advice =
                Advice.on(plan.template(), resources.unusedSchedules(planner).keySet());
        // Before the folder is claimed.
        Check.givenCosts(plan);
        Interruption interruption = Interruption.listen(terminal);
        Path folder = out.claim(plan.name());
        advice.forEach(terminal::note);
        terminal.note(plan.name() + ": " + CheckText.outline(plan) + " (seed " + plan.seed() + ")");
        var bar = new ProgressBar(terminal, System::nanoTime);
        CheckSummary summary;
        try {
            summary = new Check(
                            plan,
                            Bench.of(loaded.catalog(), loaded.folder()),
                            Cores.all(interruption::requested),
                            folder,
                            bar::show)
                    .run();
        } catch (CancellationException _) {
            terminal.note("ended before the search began, so there is no result");
            return interruption.exitStatus();
        }
        print(summary, folder);
        return summary.partial() && summary.anomalyCount() == 0 ? interruption.exitStatus() : summary.exitStatus();
    }

    private void print(CheckSummary summary, Path folder) {
        if (json) {
            terminal.note(summary.check() + ": " + summary.verdict());
            terminal.print(Results.json(summary.in(folder)));
        } else {
            terminal.note("");
            terminal.println(CheckText.of(summary, folder));
        }
    }
}

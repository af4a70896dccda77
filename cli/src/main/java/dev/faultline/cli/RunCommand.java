package dev.faultline.cli;

import dev.faultline.cli.CampaignFolder.Bookmark;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.input.CampaignInput;
import dev.faultline.model.input.ExperimentInput;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary;
import dev.faultline.results.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Run an Experiment or a Campaign, and exit with its verdict.",
        sortOptions = false,
        footer = {
            "",
            "Saving FILE during a local Experiment edits it live: the faults, workload.rate,",
            "workload.stages, network, faultSchedule, duration and stop may change.",
            "Ctrl-C ends the run early and keeps its result.",
            "",
            "Examples:",
            "  faultline run examples/quickstart.yaml",
            "  faultline run examples/live.yaml --backend sim --set duration=1m"
        })
final class RunCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    InputOptions input = new InputOptions();

    @Option(
            names = "--backend",
            paramLabel = "NAME",
            description = "local (default): a process for each replica. sim: virtual time, the same for a given seed.")
    String backend = Runner.LOCAL;

    @Mixin
    OutOption out = new OutOption();

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Option(names = "--json", description = "Print summary.json or campaign.json in place of the summary.")
    boolean json;

    RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        checkBackend();
        PluginOptions.Loaded loaded = plugins.load(terminal);
        Planner real = new Planner(loaded.catalog()).withoutNetem("on the " + backend + " backend");
        Planner planner = backend.equals(Runner.SIM) ? real.withoutJvmFields() : real;
        List<Source> sources = input.read();
        Resources resources = input.parse(sources);
        Optional<CampaignInput> campaign = resources.onlyCampaign();
        if (campaign.isPresent()) {
            return runCampaign(
                    campaign.get(), planner, resources.unusedSchedules(planner).keySet(), loaded);
        }
        ExperimentInput experiment = resources.only();
        RunPlan plan = experiment.plan(planner);
        List<String> advice = Advice.on(plan, resources.unusedSchedules(planner).keySet());
        if (backend.equals(Runner.SIM)
                && plan.experiment().duration().isEmpty()
                && !plan.experiment().stop()) {
            throw experiment.locate(new BadInput(
                    "spec.duration",
                    "missing, and a simulation without it would never end",
                    "add one, or pass --set duration=1m"));
        }
        var runner = new Runner(terminal, loaded, backend, Interruption.listen(terminal));
        runner.checkCosts(plan);
        Path folder = begin(
                plan.experiment().name(),
                "%s (%s, seed %d)"
                        .formatted(
                                Figures.outline(plan.experiment()),
                                backend,
                                plan.experiment().seed()),
                advice);
        if (backend.equals(Runner.LOCAL)) {
            terminal.note("save the file to edit the run; Ctrl-C ends it");
        }
        var edits = new LiveEdits(terminal, input, sources, planner, experiment, plan);
        runner.record(plan, experiment.jvmOptions(), folder, edits);
        return conclude(folder, runner.interruption());
    }

    private int runCampaign(CampaignInput campaign, Planner planner, Set<String> unused, PluginOptions.Loaded loaded)
            throws IOException, InterruptedException {
        campaign.refuseSuspension();
        Optional<Bookmark> earlier = CampaignFolder.bookmarkIn(out.folder);
        long seed = earlier.map(Bookmark::seed).orElseGet(planner::drawSeed);
        CampaignPlan plan = campaign.plan(planner, seed);
        Bookmark bookmark = Bookmark.of(seed, backend, loaded.facts(), plan);
        Interruption interruption = Interruption.listen(terminal);
        var runner = new Runner(terminal, loaded, backend, interruption);
        plan.combinations().forEach(combination -> runner.checkCosts(combination.first()));
        Path folder;
        if (out.folder == null || earlier.isEmpty()) {
            folder = begin(
                    campaign.name(), Figures.outline(plan.course()) + " (" + backend + ")", Advice.on(plan, unused));
            new CampaignFolder(folder).begin(bookmark);
        } else if (earlier.get().equals(bookmark)) {
            folder = out.folder;
            terminal.note(campaign.name() + ": resuming in " + folder);
        } else {
            throw new BadInput(
                    "--out",
                    "'" + out.folder + "' holds an unfinished campaign with other files, settings, plug-ins or backend",
                    "repeat its command exactly, or name a new folder");
        }
        if (backend.equals(Runner.LOCAL)
                && Math.min(plan.course().parallelism(), plan.course().runs()) > 1) {
            terminal.note("warning: runs that share this machine's cores slow each other down");
        }
        CampaignSummary summary = new CampaignRun(runner, plan, new CampaignFolder(folder)).run();
        print(campaign.name() + ": " + CampaignText.verdict(summary), summary, CampaignText.of(summary), folder);
        return summary.partial() && !summary.violatedSafety() ? interruption.exitStatus() : summary.exitStatus();
    }

    private void checkBackend() {
        if (backend.equals("kubernetes")) {
            throw BadInput.unsupported(
                    "--backend", "kubernetes", "use kubectl apply -f for each Experiment, then faultline fetch");
        }
        List<String> known = List.of(Runner.LOCAL, Runner.SIM);
        if (!known.contains(backend)) {
            throw Names.unknown("--backend", "backend", backend, known);
        }
    }

    /** Claims the result's folder, and says what is about to run. */
    private Path begin(String name, String outline, List<String> advice) {
        Path folder = out.claim(name);
        advice.forEach(terminal::note);
        terminal.note(name + ": " + outline);
        terminal.note("recording to " + folder);
        return folder;
    }

    private int conclude(Path folder, Interruption interruption) {
        terminal.status("checking safety and writing the result");
        Summary summary = Results.finish(folder);
        terminal.clearStatus();
        print(summary.experiment() + ": " + SummaryText.verdict(summary), summary, SummaryText.of(summary), folder);
        return summary.wasOnlyInterrupted() && interruption.requested()
                ? interruption.exitStatus()
                : summary.exitStatus();
    }

    private void print(String verdict, Record summary, String text, Path folder) {
        if (json) {
            terminal.note(verdict);
            terminal.print(Results.json(summary));
        } else {
            terminal.note("");
            terminal.println(text);
            terminal.println("\nResult: " + folder);
        }
    }
}

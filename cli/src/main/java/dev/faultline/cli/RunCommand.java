package dev.faultline.cli;

import dev.faultline.cli.CampaignFolder.Bookmark;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.Quantities;
import dev.faultline.model.input.CampaignInput;
import dev.faultline.model.input.ExperimentInput;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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
            "  faultline run examples/live.yaml --backend sim --set duration=1m",
            "  faultline run examples/campaign.yaml --backend kubernetes -n bench"
        })
final class RunCommand implements Callable<Integer> {
    static final class Backends implements Iterable<String> {
        static final List<String> KNOWN = List.of(Runner.LOCAL, Runner.SIM, ClusterRun.BACKEND);

        @Override
        public Iterator<String> iterator() {
            return KNOWN.iterator();
        }
    }

    private final Terminal terminal;

    @Mixin
    InputOptions input = new InputOptions();

    @Option(
            names = "--backend",
            paramLabel = "NAME",
            completionCandidates = Backends.class,
            description =
                    "local (default): a process for each replica. sim: virtual time, the same for a given seed. kubernetes: pods, with kubectl.")
    String backend = Runner.LOCAL;

    @Mixin
    OutOption out = new OutOption();

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Option(names = "--json", description = "Print summary.json or campaign.json in place of the summary.")
    boolean json;

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Option(
            names = "--start-timeout",
            paramLabel = "TIME",
            description = "How long a run in a cluster may take to start. Default: 5m.")
    @Nullable
    String startTimeout;

    RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        checkBackend();
        if (backend.equals(ClusterRun.BACKEND)) {
            return runInCluster();
        }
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
        return new Conclusion(terminal, json).of(folder, runner.interruption());
    }

    private int runInCluster() throws IOException, InterruptedException {
        Duration patience;
        try {
            patience = Quantities.parseDuration(Objects.requireNonNullElse(startTimeout, "5m"));
        } catch (BadInput refusal) {
            throw refusal.at("--start-timeout");
        }
        var planner = new Planner(plugins.load(terminal).catalog());
        Resources resources = input.parse(input.read());
        Set<String> unused = resources.unusedSchedules(planner).keySet();
        var run = new ClusterRun(
                new Conclusion(terminal, json), planner, out, resources.namespace(namespace.name), patience);
        Optional<CampaignInput> campaign = resources.onlyCampaign();
        campaign.ifPresent(CampaignInput::refuseSuspension);
        return campaign.isPresent() ? run.run(campaign.get(), unused) : run.run(resources.only(), unused);
    }

    private int runCampaign(CampaignInput campaign, Planner planner, Set<String> unused, PluginOptions.Loaded loaded)
            throws IOException, InterruptedException {
        campaign.refuseSuspension();
        long seed = CampaignFolder.bookmarkIn(out.folder).map(Bookmark::seed).orElseGet(planner::drawSeed);
        CampaignPlan plan = campaign.plan(planner, seed);
        Bookmark bookmark = Bookmark.of(seed, backend, loaded.facts(), plan);
        Interruption interruption = Interruption.listen(terminal);
        var runner = new Runner(terminal, loaded, backend, interruption);
        plan.combinations().forEach(combination -> runner.checkCosts(combination.first()));
        Optional<CampaignFolder> resumed = CampaignFolder.resume(out.folder, bookmark);
        resumed.ifPresent(earlier -> terminal.note(campaign.name() + ": resuming in " + earlier.path()));
        CampaignFolder folder = resumed.orElseGet(() -> new CampaignFolder(begin(
                campaign.name(), Figures.outline(plan.course()) + " (" + backend + ")", Advice.on(plan, unused))));
        if (resumed.isEmpty()) {
            folder.begin(bookmark);
        }
        if (backend.equals(Runner.LOCAL)
                && Math.min(plan.course().parallelism(), plan.course().runs()) > 1) {
            terminal.note("warning: runs that share this machine's cores slow each other down");
        }
        return new Conclusion(terminal, json)
                .of(new CampaignRun(runner, plan, folder).run(), folder.path(), interruption);
    }

    private void checkBackend() {
        if (!Backends.KNOWN.contains(backend)) {
            throw Names.unknown("--backend", "backend", backend, Backends.KNOWN);
        }
        boolean isCluster = backend.equals(ClusterRun.BACKEND);
        if (isCluster && !plugins.files.isEmpty()) {
            throw new BadInput(
                    "--plugin",
                    "a cluster cannot read this jar",
                    "build it into an image, and name that with --set pods.image=IMAGE");
        }
        if (!isCluster && (namespace.name != null || startTimeout != null)) {
            throw new BadInput(
                    namespace.name != null ? "--namespace" : "--start-timeout",
                    "has no meaning on the " + backend + " backend",
                    "add --backend kubernetes");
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
}

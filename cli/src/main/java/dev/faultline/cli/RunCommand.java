package dev.faultline.cli;

import dev.faultline.core.Catalog;
import dev.faultline.core.Deployment;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.input.ExperimentInput;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.spec.ExperimentSpec;
import dev.faultline.model.spec.PodsSpec;
import dev.faultline.model.status.Progress;
import dev.faultline.model.status.Summary;
import dev.faultline.orchestrator.Environment;
import dev.faultline.orchestrator.LocalRun;
import dev.faultline.orchestrator.Orchestrator;
import dev.faultline.results.Results;
import dev.faultline.results.RunInfo;
import dev.faultline.results.Spool;
import dev.faultline.simulator.Simulation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Run an Experiment, and exit with its verdict.",
        sortOptions = false,
        footer = {
            "",
            "Saving FILE during a local run edits it live: the faults, workload.rate,",
            "workload.stages, network, faultSchedule, duration and stop may change.",
            "Ctrl-C ends the run early and keeps its result.",
            "",
            "Examples:",
            "  faultline run examples/quickstart.yaml",
            "  faultline run examples/live.yaml --backend sim --set duration=1m"
        })
final class RunCommand implements Callable<Integer> {
    private static final String LOCAL = "local";
    private static final String SIM = "sim";
    /** How often the progress, the files and the signals are looked at, in the run's own time. */
    private static final Duration STEP = Duration.ofMillis(100);

    private final Terminal terminal;

    @Mixin
    InputOptions input = new InputOptions();

    @Option(
            names = "--backend",
            paramLabel = "NAME",
            description = "local (default): a process for each replica. sim: virtual time, the same for a given seed.")
    String backend = LOCAL;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder for the result. Default: results/NAME-TIMESTAMP.")
    @Nullable
    Path out;

    @Option(names = "--json", description = "Print summary.json in place of the summary.")
    boolean json;

    RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        checkBackend();
        Catalog catalog = Catalog.load();
        var planner = new Planner(catalog);
        List<Source> sources = input.read();
        Resources resources = input.parse(sources);
        ExperimentInput experiment = resources.only();
        RunPlan plan = experiment.plan(planner);
        List<String> advice = Advice.on(plan, resources.unusedSchedules(planner).keySet());
        if (backend.equals(SIM)
                && plan.experiment().duration().isEmpty()
                && !plan.experiment().stop()) {
            throw experiment.locate(new BadInput(
                    "spec.duration",
                    "missing, and a simulation without it would never end",
                    "add one, or pass --set duration=1m"));
        }
        Deployment deployment = catalog.deploy(plan.experiment());

        Interruption interruption = Interruption.listen(terminal);
        Path folder = OutFolder.claim(out, plan.experiment().name(), LocalDateTime.now(ZoneId.systemDefault()));
        try (Spool spool = Spool.create(folder, info(plan))) {
            advice.forEach(terminal::note);
            terminal.note("%s: %s (%s, seed %d)"
                    .formatted(
                            plan.experiment().name(),
                            Figures.outline(plan.experiment()),
                            backend,
                            plan.experiment().seed()));
            terminal.note("recording to " + folder);
            if (backend.equals(SIM)) {
                follow(simulated(new Simulation(plan, deployment, spool)), interruption);
            } else {
                var edits = new LiveEdits(terminal, input, sources, planner, experiment, plan);
                try (LocalRun run = LocalRun.start(plan, deployment, spool, folder, jvmOptions(experiment.spec()))) {
                    terminal.note("save the file to edit the run; Ctrl-C ends it");
                    follow(local(run, edits), interruption);
                }
            }
        }
        return report(folder, interruption);
    }

    private void checkBackend() {
        if (backend.equals("kubernetes")) {
            throw BadInput.unsupported("--backend", "kubernetes", "use kubectl apply -f, then faultline fetch");
        }
        if (!backend.equals(LOCAL) && !backend.equals(SIM)) {
            throw Names.unknown("--backend", "backend", backend, List.of(LOCAL, SIM));
        }
    }

    private RunInfo info(RunPlan plan) {
        var environment = new LinkedHashMap<>(Environment.describe());
        if (backend.equals(SIM)) {
            environment.put(RunInfo.COST_MODEL, Simulation.costModel());
        }
        return new RunInfo(plan, backend, Orchestrator.NETWORK_ENGINE, Instant.now(), environment);
    }

    private static List<String> jvmOptions(ExperimentSpec spec) {
        return Optional.ofNullable(spec.pods()).map(PodsSpec::jvmOptions).orElse(List.of());
    }

    /** Lets one {@link #STEP} pass, and returns the run as it is then. */
    private interface Step {
        Progress next() throws InterruptedException;
    }

    private record Running(Step step, Runnable interrupt) {}

    private static Running simulated(Simulation simulation) {
        Step step = () -> {
            simulation.advance(STEP);
            return simulation.run().progress();
        };
        return new Running(step, simulation.run()::interrupt);
    }

    private static Running local(LocalRun run, LiveEdits edits) {
        Step step = () -> {
            if (!run.awaitEnd(STEP)) {
                edits.poll(run.progress().stage(), run::edit);
            }
            return run.progress();
        };
        return new Running(step, run::interrupt);
    }

    private void follow(Running run, Interruption interruption) throws InterruptedException {
        var line = new ProgressLine(terminal, System::nanoTime);
        boolean interrupted = false;
        Progress progress;
        do {
            if (!interrupted && interruption.requested()) {
                interrupted = true;
                run.interrupt().run();
            }
            progress = run.step().next();
            line.show(progress);
        } while (progress.stage() != Progress.Stage.ENDED);
    }

    private int report(Path folder, Interruption interruption) {
        terminal.status("checking safety and writing the result");
        Summary summary = Results.finish(folder);
        terminal.clearStatus();
        if (json) {
            terminal.note(summary.experiment() + ": " + SummaryText.verdict(summary));
            terminal.print(Results.json(summary));
        } else {
            terminal.note("");
            terminal.println(SummaryText.of(summary));
            terminal.println("\nResult: " + folder);
        }
        boolean cutShort =
                summary.ending() == Summary.Ending.INTERRUPTED && summary.safety() != Summary.Safety.VIOLATED;
        return cutShort && interruption.requested() ? interruption.exitStatus() : summary.exitStatus();
    }
}

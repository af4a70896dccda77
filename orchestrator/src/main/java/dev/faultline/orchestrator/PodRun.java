package dev.faultline.orchestrator;

import dev.faultline.core.Catalog;
import dev.faultline.core.Deployment;
import dev.faultline.core.PluginJar;
import dev.faultline.model.BadInput;
import dev.faultline.model.control.RunState;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.model.control.SpecUpdate;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.spec.FaultScheduleSpec;
import dev.faultline.model.spec.PodsSpec;
import dev.faultline.model.status.Progress;
import dev.faultline.model.status.Summary;
import dev.faultline.results.Results;
import dev.faultline.results.RunInfo;
import dev.faultline.results.Spool;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one run of an orchestrator's pod, from the first spec to the result. A run that is already on the volume is
 * final, however it ended: it is served, and never started again.
 */
final class PodRun {
    private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);
    private static final String CANNOT_START = "The run cannot start: ";

    /**
     * @param netem where netem containers dial; empty if the pods have none
     * @param environment what the result records of versions and hardware
     */
    @SuppressWarnings("ArrayRecordComponent") // Settings are never compared.
    record Settings(
            Path out,
            InetSocketAddress control,
            Optional<InetSocketAddress> netem,
            byte[] secret,
            Map<String, String> environment) {}

    /** A run whose spec is accepted, and that waits for the choice of its network engine. */
    private record Accepted(Deployment deployment, @Nullable PodsSpec pods, List<PluginJar> jars) {}

    private record Outcome(
            Phase phase, @Nullable String message, @Nullable Summary summary) {}

    private final Settings settings;
    private final Supplier<List<PluginJar>> plugins;
    private final PrometheusMeterRegistry registry;

    // Guarded by this.
    private @Nullable String revision;
    private @Nullable String refusal;
    private @Nullable Planner planner;
    private @Nullable RunPlan plan;
    private @Nullable Specs specs;
    private @Nullable Accepted accepted;
    private @Nullable NetemEngine netem;
    private @Nullable EngineChoice engine;
    private @Nullable Orchestrator orchestrator;
    private @Nullable Outcome outcome;
    private boolean mayStart = true;

    /** @param plugins is asked as the run starts, so that a bad jar is a refusal that the Experiment's status shows */
    PodRun(Settings settings, Supplier<List<PluginJar>> plugins, PrometheusMeterRegistry registry) {
        this.settings = settings;
        this.plugins = plugins;
        this.registry = registry;
    }

    /** Takes over the run that an earlier orchestrator left, if there is one. */
    synchronized void recover() {
        if (Files.exists(settings.out())) {
            mayStart = false;
            concludeAfter(() -> {});
        }
    }

    synchronized RunState update(SpecUpdate update) {
        if (!update.revision().equals(revision)) {
            refusal = null;
            try {
                if (mayStart) {
                    start(update);
                } else if (plan != null && outcome == null) {
                    edit(plan, update);
                }
            } catch (BadInput bad) {
                refusal = bad.getMessage();
            }
            revision = update.revision();
        }
        return state();
    }

    synchronized RunState state() {
        Orchestrator.View view = orchestrator == null ? null : orchestrator.view();
        Outcome shown = outcome != null ? outcome : view != null ? describe(view) : describeIdle();
        Summary summary = shown.summary();
        return new RunState(
                shown.phase(),
                revision,
                refusal,
                summary != null
                        ? Integer.valueOf(summary.replicas())
                        : plan == null ? null : plan.experiment().replicas(),
                summary != null ? summary.networkEngine() : engine == null ? null : engine.name(),
                shown.message() == null && view != null ? findings() : shown.message(),
                view == null ? null : view.progress(),
                summary);
    }

    /** Ends the run early, and returns once its result is on the volume. */
    synchronized void shutDown() throws InterruptedException {
        launchToEnd();
        if (orchestrator != null) {
            orchestrator.interrupt();
        }
        if (mayStart) {
            mayStart = false;
            outcome = new Outcome(Phase.Pending, null, null);
        }
        while (outcome == null) {
            wait();
        }
    }

    private void start(SpecUpdate update) {
        update.requireReadable();
        List<PluginJar> jars = plugins.get();
        Catalog catalog = Catalog.load(jars);
        planner = new Planner(catalog);
        RunPlan first = planner.plan(update.name(), update.experiment(), update.schedule());
        Deployment deployment = catalog.deploy(first.experiment());
        mayStart = false;
        specs = new Specs(update.experiment(), update.schedule());
        plan = first;
        accepted = new Accepted(deployment, update.experiment().pods(), jars);
        settings.netem()
                .ifPresentOrElse(
                        address -> listenForNetem(first.experiment(), address),
                        () -> launchWith(EngineChoice.userspace("the pods have no netem container")));
    }

    /** The server lives as long as the pod, since a replaced pod's container asks again. */
    private void listenForNetem(ExperimentPlan experiment, InetSocketAddress address) {
        try {
            ControlServer server = new ControlServer(address, settings.secret());
            netem = new NetemEngine(experiment.replicas(), experiment.workload().generators(), this::launchIfChosen);
            server.start(netem::serve);
            System.out.println("waiting for netem containers on port " + server.port());
        } catch (IOException e) {
            accepted = null;
            settle(failure(CANNOT_START, e));
        }
    }

    private synchronized void launchIfChosen() {
        if (netem != null) {
            netem.choice().ifPresent(this::launchWith);
        }
    }

    private void launchWith(EngineChoice choice) {
        if (accepted == null || plan == null) {
            return;
        }
        try {
            choice.check(plan);
            launch(accepted, plan, choice);
        } catch (BadInput refused) {
            accepted = null;
            settle(new Outcome(Phase.Failed, CANNOT_START + refused.getMessage(), null));
        }
    }

    /** A run that ends while it waits for its pods still gets a result. It sends no request, on any engine. */
    private void launchToEnd() {
        if (accepted != null && plan != null) {
            launch(accepted, plan, EngineChoice.userspace("the run ended before every pod had answered"));
        }
    }

    private void launch(Accepted run, RunPlan first, EngineChoice choice) {
        accepted = null;
        engine = choice;
        try {
            var environment = new LinkedHashMap<>(settings.environment());
            environment.putAll(PluginJar.describe(run.jars()));
            var info = new RunInfo(first, run.pods(), "kubernetes", choice.name(), Instant.now(), environment);
            LinkEngine links = netem != null && choice.isNetem() ? netem : LinkEngine.USERSPACE;
            launch(info, run.deployment(), links, Spool.create(settings.out(), info));
        } catch (IOException | RuntimeException e) {
            settle(failure(CANNOT_START, e));
        }
        if (netem != null && !choice.isNetem()) {
            netem.dismiss();
        }
    }

    private void launch(RunInfo info, Deployment deployment, LinkEngine links, Spool spool) throws IOException {
        RunPlan first = info.plan();
        Orchestrator started;
        try {
            Metrics metrics = new Metrics(
                    registry, first.experiment().name(), first.experiment().replicas());
            metrics.describe(deployment, info.networkEngine());
            ReplicaLogs logs = ReplicaLogs.createIn(settings.out());
            started = new Orchestrator(
                    first, deployment, spool.andThen(metrics), logs, settings.control(), settings.secret(), links);
            metrics.follow(() -> started.view().progress());
        } catch (IOException | RuntimeException e) {
            spool.close();
            throw e;
        }
        orchestrator = started;
        System.out.println("waiting for supervisors on port " + started.controlPort());
        concludeAfter(() -> {
            try (spool;
                    started) {
                started.awaitEnd(FOREVER);
            }
        });
    }

    private void edit(RunPlan before, SpecUpdate update) {
        long seenAt = System.nanoTime() - update.ageNanos();
        var next = new Specs(update.experiment(), scheduleOf(update));
        RunPlan after;
        try {
            update.requireReadable();
            after = check(next);
        } catch (BadInput bad) {
            // A mistake elsewhere in the specs must not make the run unstoppable.
            if (Boolean.TRUE.equals(update.experiment().stop())) {
                follow(new RunPlan(before.experiment().stopped(), before.faults()), Duration.ZERO);
            }
            throw bad;
        }
        plan = after;
        specs = next;
        follow(after, Duration.ofNanos(System.nanoTime() - seenAt));
    }

    /** What the run would become with these specs. */
    synchronized RunPlan check(Specs edited) {
        if (plan == null || planner == null || outcome != null) {
            throw notRunning();
        }
        RunPlan after = planner.edit(plan, edited.experiment(), edited.schedule());
        if (engine != null) {
            engine.check(after);
        }
        if (orchestrator != null
                && orchestrator.view().progress().stage().compareTo(Progress.Stage.DRAINING) >= 0
                && !after.experiment().stopped().equals(plan.experiment().stopped())) {
            throw new BadInput("the load has ended, so only the faults can still change", "start a new run");
        }
        return after;
    }

    /** The last that were accepted. */
    synchronized Specs specs() {
        if (specs == null) {
            throw notRunning();
        }
        return specs;
    }

    synchronized Optional<Orchestrator> orchestrator() {
        return Optional.ofNullable(orchestrator);
    }

    private static BadInput notRunning() {
        return new BadInput("no run goes on here", "see the Experiment's status");
    }

    private void follow(RunPlan edited, Duration age) {
        if (edited.experiment().stop()) {
            launchToEnd();
        }
        if (orchestrator != null) {
            orchestrator.edit(edited, age);
        }
    }

    /** Deleting the schedule in force lifts its faults. Another name that is missing is a mistake, and is refused. */
    private @Nullable FaultScheduleSpec scheduleOf(SpecUpdate update) {
        String scheduleName = specs().experiment().faultSchedule();
        boolean deleted = update.schedule() == null
                && scheduleName != null
                && scheduleName.equals(update.experiment().faultSchedule());
        return deleted ? new FaultScheduleSpec(List.of()) : update.schedule();
    }

    private interface Wait {
        void untilRecorded() throws InterruptedException;
    }

    /** A recording that breaks off is finished too: what it holds is all that the run will ever yield. */
    private void concludeAfter(Wait wait) {
        Thread.ofPlatform().daemon().name("result").start(() -> {
            Outcome broken = null;
            try {
                wait.untilRecorded();
            } catch (InterruptedException | RuntimeException e) {
                broken = failure("The run broke off: ", e);
            }
            Outcome finished = finishResult();
            settle(broken == null ? finished : new Outcome(Phase.Failed, broken.message(), finished.summary()));
            dismissLatecomers();
        });
    }

    private Outcome finishResult() {
        try {
            Summary summary = Results.finish(settings.out());
            return switch (summary.ending()) {
                case COMPLETED -> new Outcome(Phase.Succeeded, null, summary);
                case FAILED -> new Outcome(Phase.Failed, summary.endingDetail(), summary);
                case INTERRUPTED ->
                    new Outcome(Phase.Failed, "The orchestrator's pod was terminated before the run's end.", summary);
                case ABANDONED ->
                    new Outcome(
                            Phase.Failed,
                            "The recording breaks off, and a run is never started twice. " + summary.endingDetail(),
                            summary);
            };
        } catch (RuntimeException e) {
            return failure("The result cannot be finished: ", e);
        }
    }

    /** A supervisor that missed the end of the run would keep its replica alive. The server lives as long as the pod. */
    private void dismissLatecomers() {
        try {
            ControlServer server = new ControlServer(settings.control(), settings.secret());
            server.start(Contact::dismiss);
            System.out.println("dismissing supervisors on port " + server.port());
        } catch (IOException e) {
            System.err.println(e.getMessage());
        }
    }

    private synchronized void settle(Outcome last) {
        outcome = last;
        System.out.println(last.phase() + (last.message() == null ? "" : ": " + last.message()));
        notifyAll();
    }

    private static Outcome failure(String what, Exception cause) {
        cause.printStackTrace(System.err);
        return new Outcome(Phase.Failed, what + Objects.requireNonNullElse(cause.getMessage(), cause.toString()), null);
    }

    private Outcome describeIdle() {
        if (accepted != null && netem != null) {
            String pods = String.join(", ", netem.awaited());
            return new Outcome(Phase.Starting, "Waiting for the netem containers of " + pods + ".", null);
        }
        return mayStart
                ? new Outcome(Phase.Pending, null, null)
                : new Outcome(Phase.Running, "Finishing the result that an earlier orchestrator left.", null);
    }

    private static Outcome describe(Orchestrator.View view) {
        boolean starting = view.progress().stage() == Progress.Stage.STARTING;
        String message = view.absent().isEmpty() ? null : "Waiting for the pods of replicas " + view.absent() + ".";
        return new Outcome(starting ? Phase.Starting : Phase.Running, message, null);
    }

    /** Why {@code auto} has taken the userspace engine. */
    private @Nullable String findings() {
        return netem == null || engine == null
                ? null
                : engine.whyNoNetem().map(why -> "netem is unavailable: " + why).orElse(null);
    }
}

package dev.faultline.driver;

import dev.faultline.api.FaultModel;
import dev.faultline.core.Clock;
import dev.faultline.core.Conditions;
import dev.faultline.core.Deployment;
import dev.faultline.core.Node;
import dev.faultline.core.Report;
import dev.faultline.core.memory.Shot;
import dev.faultline.driver.faults.Faults;
import dev.faultline.driver.faults.Topology;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.Regions;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.status.Progress;
import dev.faultline.model.status.Progress.Stage;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import dev.faultline.results.RunEvent.Ending;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The course of one run, from waiting for the replicas to collecting their last evidence. It is the node that generates
 * load. One thread owns it, and ends a turn after each call.
 */
public final class Run implements Node {
    private static final long TICK = Duration.ofSeconds(1).toNanos();
    private static final long DRAIN_AFTER_INTERRUPT = Duration.ofSeconds(1).toNanos();
    private static final long COLLECTION_LIMIT = Duration.ofSeconds(10).toNanos();

    private final Backend backend;
    private final Recorder recorder;
    private final Clock clock;
    private final long start;
    private final LiveFigures figures;
    private final Audit audit;
    private final Roster roster;
    private final Generators generators;
    private final Load.Books books;
    private final Load load;
    private final RoundTrips roundTrips;
    private final Faults faults;

    private ExperimentPlan plan;
    private Stage stage = Stage.STARTING;
    private long clockAtZero;
    private long nextTick = NEVER;
    private long loadEnd = NEVER;
    private long drainEnd = NEVER;
    private long drainedAt;
    private Ending ending = Ending.COMPLETED;
    private String endingDetail = "";
    private boolean replayStale = true;

    /** The practice waits for the first turn, so that it runs while the processes start. */
    private @Nullable FaultModel unpractised;

    public Run(RunPlan initial, Deployment deployment, Backend backend, Recorder results, Clock clock) {
        this.backend = backend;
        this.clock = clock;
        plan = initial.experiment();
        start = -plan.warmup().toNanos();
        figures = new LiveFigures(start);
        audit = new Audit(deployment.replyQuorum(), plan.workload().generators(), results);
        recorder = results.andThen(figures).andThen(audit);
        roster = new Roster(plan.replicas(), recorder);
        Regions regions = plan.network().regions();
        int nodes = plan.replicas() + regions.sites();
        roundTrips = new RoundTrips(nodes, recorder);
        generators = new Generators(plan, backend, audit, recorder, clock, this::fail);
        books = generators.own();
        load = new Load(
                deployment,
                0,
                backend.wire(),
                backend.crypto(),
                books,
                this::now,
                (node, trip) -> roundTrips.take(node, trip, now()));
        faults = new Faults(
                initial, deployment.algorithm().faultModel(), this::apply, this::inject, this::configure, recorder);
        unpractised = backend.isRealTime() ? deployment.algorithm().faultModel() : null;
        for (int node = 0; node < nodes; node++) {
            recorder.record(new RunEvent.Placed(
                    node, node >= plan.replicas(), regions.of(node).orElse(null)));
        }
        planEnd(start);
    }

    private void apply(int node, Conditions conditions) {
        backend.apply(node, conditions.withGenerators(plan.workload().generators()));
    }

    private void inject(int replica, Shot shot) {
        if (shot.writes()) {
            audit.corrupted(replica);
        }
        backend.inject(replica, shot);
    }

    private void configure(Topology topology) {
        load.sites().configure(topology);
        generators.configure(topology);
        roundTrips.configure(topology, now());
    }

    /** Stands at the start of the warm-up until the replicas run. */
    private long now() {
        return nextTick == NEVER ? start : clock.nanoTime() - clockAtZero;
    }

    private boolean isLoading() {
        return stage.compareTo(Stage.DRAINING) < 0;
    }

    private boolean isLive() {
        return stage.compareTo(Stage.COLLECTING) < 0;
    }

    public Generators generators() {
        return generators;
    }

    public boolean ended() {
        return stage == Stage.ENDED;
    }

    public Progress progress() {
        return figures.progress(stage, isLive() ? now() : drainedAt, roster.leader(), faults.statuses());
    }

    public void report(int replica, Report report) {
        if (ended()) {
            return;
        }
        long now = now();
        audit.take(replica, report);
        faults.take(replica, report, now);
        roundTrips.take(replica, report, now);
        roster.take(replica, report, now, clock.nanoTime());
        if (report instanceof Report.Failed failure) {
            if (stage != Stage.STARTING && faults.excuse(replica)) {
                roster.halted(replica, failure, now);
            } else {
                fail("Replica " + replica + " failed in: " + failure.event() + "\n" + failure.stackTrace());
            }
        }
    }

    /** A replica's storage is gone, its trusted counter included. It gets new conditions at once. */
    public void replaced(int replica) {
        if (isLive()) {
            faults.replaced(replica, now());
        }
    }

    /** Takes a plan in which only what may change during a run has changed, and how long ago that was seen. */
    public void edit(RunPlan edited, Duration age) {
        if (!isLive()) {
            return;
        }
        long now = now();
        endLoadIfDue(now);
        faults.edit(edited, now - age.toNanos(), now);
        if (isLoading()) {
            plan = edited.experiment();
            load.edit(plan.workload(), now);
            planEnd(now);
        }
        replayStale = true;
    }

    /** Ends the run soon. A run that has no duration is complete then; any other is partial. */
    public void interrupt() {
        if (!isLive()) {
            return;
        }
        long now = now();
        if (plan.duration().isPresent() || !isLoading()) {
            ending = Ending.INTERRUPTED;
            endingDetail = isLoading() ? "It was interrupted." : "It was interrupted in its drain.";
            drainEnd = Math.min(drainEnd, now + DRAIN_AFTER_INTERRUPT);
        }
        endLoad(now);
    }

    /** Ends the run at once, keeping what it has recorded. The first cause is the one that the result names. */
    public void fail(String cause) {
        if (ended() || ending == Ending.FAILED) {
            return;
        }
        ending = Ending.FAILED;
        endingDetail = cause;
        long now = now();
        drainEnd = now;
        endLoad(now);
    }

    /** True from the failure on, which is before the run has ended. */
    public boolean failed() {
        return ending == Ending.FAILED;
    }

    private void planEnd(long now) {
        long planned =
                plan.stop() ? now : plan.duration().map(Duration::toNanos).orElse(NEVER);
        loadEnd = load.generator().endAt(Math.max(planned, now));
    }

    private void endLoad(long now) {
        if (isLoading()) {
            loadEnd = load.generator().endAt(Math.min(loadEnd, now));
            beginDrain();
        }
    }

    private void endLoadIfDue(long now) {
        if (isLoading() && now >= loadEnd && (stage != Stage.STARTING || plan.stop())) {
            beginDrain();
        }
    }

    private void beginDrain() {
        if (stage == Stage.STARTING) {
            startClock();
        }
        stage = Stage.DRAINING;
        drainEnd = Math.min(drainEnd, loadEnd + plan.drain().toNanos());
        recorder.record(new RunEvent.LoadEnded(loadEnd));
        replayStale = true;
    }

    private void startClock() {
        clockAtZero = clock.nanoTime() - start;
        nextTick = tickAfter(start);
    }

    private static long tickAfter(long time) {
        return (Math.floorDiv(time, TICK) + 1) * TICK;
    }

    @Override
    public void receive(int from, ByteBuffer message) {
        try {
            long now = now();
            if (isLive() && now <= drainEnd) {
                load.sites().receive(from, message, now);
            }
        } catch (RuntimeException | Error e) {
            failInClient(e);
        }
    }

    @Override
    public long endTurn() {
        if (unpractised != null) {
            faults.practise(plan, unpractised);
            unpractised = null;
        }
        long now = now();
        long deadline = isLive() ? endLiveTurn(now) : NEVER;
        if (stage == Stage.COLLECTING) {
            deadline = collect(now);
        }
        return deadline == NEVER || nextTick == NEVER ? NEVER : deadline + clockAtZero;
    }

    private long endLiveTurn(long now) {
        endLoadIfDue(now);
        long deadline = faults.advance(now, loadEnd, roster.leader());
        if (stage == Stage.STARTING) {
            if (!faults.settle(roster::isRunning, now) || !generators.areReady()) {
                return NEVER;
            }
            startClock();
            stage = Stage.WARMING_UP;
            faults.begin(now);
        }
        if (stage == Stage.WARMING_UP && now >= 0) {
            stage = Stage.MEASURING;
        }
        deadline = Math.min(deadline, generateLoad(now));
        if (now >= nextTick) {
            recordReplay();
            books.record(new RunEvent.Tick(now));
            nextTick = tickAfter(now);
        }
        steerGenerators(now);
        if (stage == Stage.DRAINING && (now >= drainEnd || (load.generator().isDrained() && generators.areDrained()))) {
            beginCollection(now);
        }
        return Math.min(Math.min(deadline, nextTick), isLoading() ? loadEnd : drainEnd);
    }

    private void steerGenerators(long now) {
        if (generators.areSeveral()) {
            var course = new Directive.Course(stage, plan.workload(), loadEnd, isLive() ? drainEnd : drainedAt);
            generators.follow(clockAtZero, course, now);
        }
    }

    private long generateLoad(long now) {
        try {
            return ending == Ending.FAILED ? NEVER : load.work(now, drainEnd);
        } catch (RuntimeException | Error e) {
            failInClient(e);
            return now;
        }
    }

    private void failInClient(Throwable cause) {
        fail("A client failed:\n" + Report.Failed.of("client", cause).stackTrace());
    }

    private void beginCollection(long now) {
        stage = Stage.COLLECTING;
        faults.end(now);
        drainedAt = Math.max(loadEnd, Math.min(now, drainEnd));
        for (int replica = 0; replica < plan.replicas(); replica++) {
            backend.finish(replica);
        }
        nextTick = now + COLLECTION_LIMIT;
    }

    private long collect(long now) {
        steerGenerators(now);
        if (!(roster.allFinished() && generators.areFinished()) && now < nextTick) {
            return nextTick;
        }
        load.generator().abandon();
        long overflowed =
                generators.close() + backend.overflowed() + load.sites().overflowed();
        roster.recordGaps(now);
        audit.close();
        faults.warnOfUnfired();
        if (overflowed > 0) {
            recorder.record(new RunEvent.Warning("The clients' links dropped messages because a queue was full."));
        }
        replayStale = true;
        recordReplay();
        recorder.record(new RunEvent.Ended(drainedAt, ending, endingDetail));
        stage = Stage.ENDED;
        return NEVER;
    }

    private void recordReplay() {
        if (faults.takeReplayDue() || replayStale) {
            replayStale = false;
            Optional<Duration> lasted =
                    isLoading() || loadEnd <= 0 ? plan.duration() : Optional.of(Duration.ofNanos(loadEnd));
            ExperimentPlan experiment = plan.asItHappened(load.asItHappened(), faults.replayNetwork(), lasted);
            recorder.record(new RunEvent.Replayable(new RunPlan(experiment, faults.replayFaults())));
        }
    }
}

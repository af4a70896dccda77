package dev.faultline.orchestrator;

import dev.faultline.core.Clock;
import dev.faultline.core.Deployment;
import dev.faultline.core.Node;
import dev.faultline.core.Report;
import dev.faultline.core.crypto.RealCrypto;
import dev.faultline.driver.Run;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.status.Progress;
import dev.faultline.replica.control.Notice;
import dev.faultline.results.Recorder;
import dev.faultline.transport.NodeLoop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Drives one run on real replicas, wherever their supervisors dial in from. The run has one thread, which also
 * generates the load; any other may call the methods here.
 */
public final class Orchestrator implements AutoCloseable {
    /** The network engine of every run but those on pods with netem. */
    public static final String USERSPACE_ENGINE = "userspace";

    private static final long PUBLISH_PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /**
     * The run as other threads see it.
     *
     * @param absent the replicas whose supervisors are not connected
     */
    record View(Progress progress, List<Integer> absent) {}

    private final int replicas;
    private final ReplicaLogs logs;
    private final Clock clock = Clock.system();
    private final NodeLoop loop;
    private final Fleet fleet;
    private final LiveHistory history;
    private final Run run;
    private final ControlServer control;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final CompletableFuture<Boolean> loopGone = new CompletableFuture<>();
    private volatile @Nullable Throwable death;
    private volatile View view;

    Orchestrator(
            RunPlan plan,
            Deployment deployment,
            Recorder recorder,
            ReplicaLogs logs,
            InetSocketAddress controlAddress,
            byte[] secret,
            LinkEngine engine)
            throws IOException {
        this.logs = logs;
        ExperimentPlan experiment = plan.experiment();
        replicas = experiment.replicas();
        history = new LiveHistory(experiment);
        loop = new NodeLoop(
                new NodeLoop.Settings(replicas, replicas, secret, experiment.seed(), Optional.empty()), clock);
        Driven driven = new Driven();
        try {
            fleet = new Fleet(experiment, loop, new RealCrypto(secret, replicas), engine, driven);
            run = new Run(plan, deployment, fleet, recorder.andThen(history), clock);
            view = look();
            control = new ControlServer(controlAddress, secret);
        } catch (IOException | RuntimeException e) {
            loop.close();
            throw e;
        }
        engine.watch(
                () -> whileRunning(fleet::engineProgressed),
                this::fail,
                node -> whileRunning(() -> run.report(node, new Report.SidecarRestarted("netem"))));
        loop.start(driven, this::died);
        control.start(this::serve);
    }

    int controlPort() {
        return control.port();
    }

    /** At most 50 ms old. */
    View view() {
        return view;
    }

    LiveView live(long afterSecond) {
        return history.view(view.progress(), afterSecond);
    }

    /** Returns once {@link #view} shows the edit. After the run's end it does nothing. */
    void edit(RunPlan plan, Duration age) {
        long seenAt = clock.nanoTime() - age.toNanos();
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        whileRunning(() -> run.edit(plan, Duration.ofNanos(clock.nanoTime() - seenAt)));
        // A task of its own, since the edit takes effect as its turn ends.
        onLoop(() -> {
            view = look();
            done.complete(true);
        });
        CompletableFuture.anyOf(done, loopGone).join();
    }

    void interrupt() {
        whileRunning(() -> {
            fleet.holdTerminations();
            run.interrupt();
        });
    }

    void fail(String cause) {
        whileRunning(() -> run.fail(cause));
    }

    /** Throws what ended the run's thread, such as a full disk; the recording then breaks off. */
    boolean awaitEnd(Duration limit) throws InterruptedException {
        boolean over = ended.await(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
        if (death instanceof RuntimeException failure) {
            throw failure;
        }
        if (death != null) {
            throw new IllegalStateException("the load generator failed: " + death, death);
        }
        return over;
    }

    /** Dismisses the supervisors. The recorder is not called afterwards. */
    @Override
    public void close() {
        loop.close();
        loopGone.complete(true);
        control.close();
    }

    /** Lets memory faults wait for an injector that the plan did not ask for. */
    void expectInjectors() {
        whileRunning(fleet.injectors()::expect);
    }

    private void serveInjector(Contact contact) throws IOException {
        Injectors injectors = fleet.injectors();
        whileRunning(() -> injectors.connected(contact));
        try {
            contact.listen(notice -> whileRunning(() -> injectors.heard(contact, notice)));
        } finally {
            whileRunning(() -> injectors.lost(contact));
        }
    }

    private void serveGenerator(Contact contact) {
        GeneratorSeats seats = fleet.generators();
        whileRunning(() -> seats.connected(contact, run.generators()));
        try {
            contact.listen(
                    notice -> whileRunning(() -> seats.heard(contact, notice, fleet.isEnding(), run.generators())));
        } catch (IOException | RuntimeException e) {
            whileRunning(() -> seats.lost(contact, "its connection broke (" + e.getMessage() + ")", run.generators()));
        }
    }

    private void serve(Contact contact) throws IOException {
        if (fleet.generators().owns(contact)) {
            serveGenerator(contact);
            return;
        }
        if (fleet.injectors().owns(contact)) {
            serveInjector(contact);
            return;
        }
        int replica = contact.replica();
        if (replica < 0 || replica >= replicas) {
            contact.dismiss();
            return;
        }
        whileRunning(() -> fleet.connected(contact));
        try {
            contact.listen(notice -> {
                if (notice instanceof Notice.Log(var text)) {
                    logs.append(replica, text);
                } else {
                    whileRunning(() -> fleet.heard(contact, notice));
                }
            });
        } catch (IOException | RuntimeException e) {
            whileRunning(() -> fleet.lost(contact, String.valueOf(e.getMessage())));
        }
    }

    private void whileRunning(Runnable task) {
        onLoop(() -> {
            if (!run.ended()) {
                task.run();
            }
        });
    }

    private void onLoop(Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException _) {
            // The run is over, and nothing can change it any more.
        }
    }

    private void died(Throwable cause) {
        death = cause;
        ended.countDown();
        loopGone.complete(true);
    }

    private View look() {
        Progress progress = run.progress();
        history.see(progress);
        return new View(progress, fleet.absent());
    }

    /** The run as its own thread calls it, which renews the view now and then. */
    private final class Driven implements Node, Fleet.Listener {
        private long publishAt;

        @Override
        public void report(int replica, Report report) {
            run.report(replica, report);
        }

        @Override
        public void replaced(int replica) {
            run.replaced(replica);
        }

        @Override
        public void fail(String cause) {
            run.fail(cause);
        }

        @Override
        public void receive(int from, ByteBuffer message) {
            run.receive(from, message);
        }

        @Override
        public long endTurn() {
            long deadline = run.endTurn();
            if (run.ended()) {
                view = look();
                ended.countDown();
                return NEVER;
            }
            long now = clock.nanoTime();
            if (now >= publishAt) {
                view = look();
                publishAt = now + PUBLISH_PERIOD_NANOS;
            }
            return Math.min(deadline, publishAt);
        }
    }
}

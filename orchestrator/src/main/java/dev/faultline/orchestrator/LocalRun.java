package dev.faultline.orchestrator;

import com.sun.net.httpserver.HttpServer;
import dev.faultline.core.Deployment;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.status.Progress;
import dev.faultline.replica.control.Setting;
import dev.faultline.results.Recorder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run on this machine, with a process for each replica and one for their supervisors, all on loopback. */
public final class LocalRun implements AutoCloseable {
    private static final int SECRET_BYTES = 32;
    private static final String LOOPBACK = "127.0.0.1";

    private final Orchestrator orchestrator;
    private final int replicas;

    private final List<LocalHelper> generators = new ArrayList<>();
    private final Map<Setting, String> settings;
    private final Path injectorLog;
    private @Nullable LocalSupervisors supervisors;
    private @Nullable LocalHelper injector;
    private @Nullable HttpServer page;

    private LocalRun(Orchestrator orchestrator, int replicas, Map<Setting, String> settings, Path injectorLog) {
        this.orchestrator = orchestrator;
        this.replicas = replicas;
        this.settings = settings;
        this.injectorLog = injectorLog;
    }

    /**
     * Returns as soon as the processes are launched.
     *
     * @param out the result folder, for the replicas' logs
     * @param jvmOptions for each replica
     * @param plugins the folder of the jars that the deployment came from
     */
    public static LocalRun start(
            RunPlan plan,
            Deployment deployment,
            Recorder recorder,
            Path out,
            List<String> jvmOptions,
            Optional<Path> plugins)
            throws IOException {
        String secret = newSecret();
        ReplicaLogs logs = ReplicaLogs.createIn(out);
        InetSocketAddress loopback = new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), 0);
        Orchestrator orchestrator = new Orchestrator(
                plan,
                deployment,
                recorder,
                logs,
                loopback,
                secret.getBytes(StandardCharsets.UTF_8),
                LinkEngine.USERSPACE);
        Map<Setting, String> settings = Map.of(
                Setting.SECRET,
                secret,
                Setting.ORCHESTRATOR,
                LOOPBACK + ":" + orchestrator.controlPort(),
                Setting.POD_IP,
                LOOPBACK,
                Setting.TRACER,
                String.valueOf(ProcessHandle.current().pid()),
                Setting.PLUGINS,
                plugins.map(Path::toString).orElse(""),
                Setting.JVM_OPTIONS,
                String.join("\n", jvmOptions));
        int replicas = plan.experiment().replicas();
        LocalRun run =
                new LocalRun(orchestrator, replicas, settings, logs.folder().resolve("injector.log"));
        try {
            run.supervisors = new LocalSupervisors(
                    replicas, settings, logs.folder().resolve("supervisor.log"), orchestrator::fail);
            for (int number = 1; number < plan.experiment().workload().generators(); number++) {
                Path log = logs.folder().resolve("generator-" + number + ".log");
                run.generators.add(LocalHelper.generator(number, settings, log, orchestrator::fail));
            }
        } catch (IOException e) {
            orchestrator.fail("Cannot start a process: " + e);
        }
        if (plan.experiment().vmi()) {
            run.startInjector();
        }
        return run;
    }

    private synchronized void startInjector() {
        try {
            if (injector == null && supervisors != null) {
                injector = LocalHelper.injector(supervisors, replicas, settings, injectorLog, orchestrator::fail);
                orchestrator.expectInjectors();
            }
        } catch (IOException e) {
            orchestrator.fail("Cannot start the injector: " + e);
        }
    }

    private static String newSecret() {
        byte[] random = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    /** Serves the live page until the run is closed, and returns its address with its token. */
    public synchronized String servePage(Steering steering) throws IOException {
        // Not the secret of the links, since it is printed.
        String token = newSecret().substring(0, SECRET_BYTES);
        page = new LivePage(() -> Optional.of(orchestrator), steering)
                .addTo(new Routes(token))
                .listen(new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), 0));
        return "http://" + LOOPBACK + ":" + page.getAddress().getPort() + "/#token=" + token;
    }

    public Progress progress() {
        return orchestrator.view().progress();
    }

    /** Takes a checked edit of the plan, which was first seen {@code age} ago. */
    public void edit(RunPlan plan, Duration age) {
        if (plan.hasMemoryFault()) {
            startInjector();
        }
        orchestrator.edit(plan, age);
    }

    /** Begins an early, orderly end. */
    public void interrupt() {
        orchestrator.interrupt();
    }

    /** Returns whether the run has ended. */
    public boolean awaitEnd(Duration limit) throws InterruptedException {
        return orchestrator.awaitEnd(limit);
    }

    /** Ends every process and removes its storage. The recorder is not called afterwards. */
    @Override
    public synchronized void close() {
        try {
            if (page != null) {
                page.stop(0);
            }
            orchestrator.close();
        } finally {
            if (injector != null) {
                injector.end();
            }
            generators.forEach(LocalHelper::end);
            if (supervisors != null) {
                supervisors.end();
            }
        }
    }
}

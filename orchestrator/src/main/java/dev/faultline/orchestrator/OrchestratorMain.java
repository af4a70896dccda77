package dev.faultline.orchestrator;

import com.sun.net.httpserver.HttpServer;
import dev.faultline.core.Catalog;
import dev.faultline.model.BadInput;
import dev.faultline.replica.control.HeapKeeper;
import dev.faultline.replica.control.Jvm;
import dev.faultline.replica.control.Setting;
import dev.faultline.search.Bench;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The orchestrator's process in a pod. With the argument {@code export} it only writes the result to standard output.
 * With {@code coordinate} or {@code work} it is part of a PerformanceCheck.
 */
public final class OrchestratorMain {
    private OrchestratorMain() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Jvm.haltOnUncaughtException();
        HeapKeeper.startIfAsked();
        switch (String.join(" ", args)) {
            case "" -> serve(out());
            case "export" -> export(out());
            case "coordinate" ->
                new Coordinator(out(), OrchestratorMain::bench)
                        .listen(address(Setting.HTTP_PORT.intOr(8080)), Setting.SECRET.require());
            case "work" -> work();
            default ->
                throw new BadInput("unknown arguments " + List.of(args), "give none, export, coordinate or work");
        }
    }

    private static Path out() {
        return Path.of(Setting.OUT.require());
    }

    private static void work() throws IOException, InterruptedException {
        int index = Integer.parseInt(Objects.requireNonNull(System.getenv("JOB_COMPLETION_INDEX"), "no Indexed Job"));

        new Worker(URI.create(Setting.COORDINATOR.require()), Setting.SECRET.require(), index, bench()).work();
    }

    private static Bench bench() {
        return Bench.of(Catalog.load(Setting.plugins()), Setting.PLUGINS.find().map(Path::of));
    }

    private static void export(Path out) {
        try {
            ResultArchive.write(out, new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));
        } catch (IOException | UncheckedIOException e) {
            System.err.println("cannot export the result: " + e.getMessage());
            System.exit(3);
        }
    }

    /** The server's thread keeps the process alive, also after the run, until it is terminated. */
    private static void serve(Path out) throws IOException {
        Map<String, String> environment = new LinkedHashMap<>(Environment.describe());
        Setting.NAMESPACE.find().ifPresent(namespace -> environment.put("namespace", namespace));
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        PodRun run = new PodRun(
                new PodRun.Settings(
                        out,
                        address(Setting.CONTROL_PORT.intOr(7000)),
                        Setting.NETEM_PORT.find().map(port -> address(Integer.parseInt(port))),
                        Setting.secret(),
                        environment),
                Setting::plugins,
                registry);
        run.recover();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> shutDown(run), "shutdown"));
        HttpServer server =
                new RestApi(run, registry, Setting.SECRET.require()).listen(address(Setting.HTTP_PORT.intOr(8080)));
        System.out.println("serving HTTP on port " + server.getAddress().getPort());
    }

    private static void shutDown(PodRun run) {
        try {
            run.shutDown();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private static InetSocketAddress address(int port) {
        return Setting.BIND
                .find()
                .map(host -> new InetSocketAddress(host, port))
                .orElse(new InetSocketAddress(port));
    }
}

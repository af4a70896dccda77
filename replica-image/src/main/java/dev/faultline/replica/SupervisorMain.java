package dev.faultline.replica;

import com.sun.net.httpserver.HttpServer;
import dev.faultline.core.Clock;
import dev.faultline.core.Report;
import dev.faultline.replica.control.HeapKeeper;
import dev.faultline.replica.control.Jvm;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import dev.faultline.replica.control.Setting;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.security.Security;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The process of a pod's supervisor, or with {@link #LOCAL} that of all the supervisors of a local run. */
public final class SupervisorMain {
    /** The replicas' storage folders follow it. The supervisors end with their standard input, and remove those. */
    public static final String LOCAL = "--local";

    private final Storage storage;
    private final String host = Setting.POD_IP.require();
    private final Uplink uplink;
    private final Supervisor supervisor;

    public static void main(String[] args) throws IOException, InterruptedException {
        Jvm.haltOnUncaughtException();
        if (args.length > 0 && args[0].equals(LOCAL)) {
            HeapKeeper.startIfAsked();
            runLocally(List.of(args).subList(1, args.length));
        } else {
            // The orchestrator's name may appear only after the first attempt to find it.
            Security.setProperty("networkaddress.cache.negative.ttl", "0");
            new SupervisorMain(
                            Integer.parseInt(Setting.REPLICA.require()),
                            Setting.STORAGE.require(),
                            Setting.replicaPort(),
                            System.out::print)
                    .runInPod();
        }
    }

    private SupervisorMain(int replica, String folder, int replicaPort, Consumer<String> echo) throws IOException {
        storage = new Storage(Path.of(folder));
        Files.createDirectories(storage.journal());
        uplink = new Uplink(
                Setting.orchestrator(),
                Setting.secret(),
                replica,
                new Notice.Hello(new SecureRandom().nextLong(), storage.identity(), Optional.empty()));

        List<String> options = Setting.JVM_OPTIONS
                .find()
                .orElse("")
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
        List<String> command = new ArrayList<>(Jvm.replica(
                Stream.concat(Yama.jvmOptions().stream(), options.stream()).toList()));
        command.addAll(
                List.of(String.valueOf(replica), storage.folder().toString(), host, String.valueOf(replicaPort)));

        ReplicaLog log = new ReplicaLog(echo.andThen(text -> uplink.send(new Notice.Log(text))));
        log.note("storage is in " + storage.folder());
        supervisor = new Supervisor(command, storage.openRing(), log, uplink::send, Clock.system());
    }

    private static void runLocally(List<String> folders) throws IOException, InterruptedException {
        var all = new ArrayList<Supervisor>();
        var ended = new CountDownLatch(folders.size());
        for (int replica = 0; replica < folders.size(); replica++) {
            var one = new SupervisorMain(replica, folders.get(replica), 0, _ -> {});
            all.add(one.supervisor);
            start("supervisor-" + replica, () -> {
                try {
                    one.supervise();
                } finally {
                    one.storage.delete();
                }
                ended.countDown();
            });
        }
        start("parent", () -> {
            System.in.transferTo(OutputStream.nullOutputStream());
            for (Supervisor supervisor : all) {
                supervisor.submit(new Order.Dismiss());
            }
        });
        ended.await();
        // A plain exit waits a third of a second for the threads that are blocked in a read.
        Runtime.getRuntime().halt(0);
    }

    /** The server's thread keeps the process alive after its dismissal, as the kubelet would start it again. */
    private void runInPod() throws IOException, InterruptedException {
        HttpServer health = HttpServer.create(new InetSocketAddress(host, Setting.HTTP_PORT.intOr(8080)), 0);
        health.createContext("/healthz", exchange -> {
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        health.start();
        System.out.println(
                "[supervisor] answering probes on port " + health.getAddress().getPort());

        Setting.NODE.find().ifPresent(node -> uplink.send(new Notice.Reports(List.of(new Report.Hosted(node)))));
        CountDownLatch dismissed = new CountDownLatch(1);
        uplink.lingerOnExit(dismissed);
        supervise();
        dismissed.countDown();
    }

    private void supervise() throws InterruptedException {
        start("uplink", () -> uplink.serve(supervisor::submit));
        supervisor.run();
        uplink.hangUp();
    }

    private interface Blocking {
        void run() throws IOException, InterruptedException;
    }

    private static void start(String name, Blocking work) {
        Thread.ofPlatform().daemon().name(name).start(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
    }
}

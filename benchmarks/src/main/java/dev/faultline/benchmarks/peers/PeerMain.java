package dev.faultline.benchmarks.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.benchmarks.Load;
import java.io.IOException;
import java.io.PrintStream;

/** One process of a peer's run. Its arguments are the {@link Task} as JSON, and a replica's id or {@link #CLIENT}. */
public final class PeerMain {
    public static final String CLIENT = "client";

    /** What all processes of one run are told. */
    public record Task(PeerSystem.Name system, Layout layout, Load load, int warmupSeconds, int seconds) {}

    private PeerMain() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((_, error) -> fail(error));
        PrintStream results = System.out;
        System.setOut(System.err);
        var json = new ObjectMapper();
        Task task = json.readValue(args[0], Task.class);
        PeerSystem system = switch (task.system()) {
            case AERON -> new AeronCounter(task.layout(), task.load(), 65_504);
            case AERON_8K -> new AeronCounter(task.layout(), task.load(), 8192);
            case JRAFT -> new JRaftCounter(task.layout());
        };
        if (args[1].equals(CLIENT)) {
            var driver = new LoadDriver(task.load(), task.warmupSeconds(), task.seconds());
            results.println(json.writeValueAsString(driver.drive(system)));
        } else {
            system.serve(Integer.parseInt(args[1]));
            // Standard input ends with the parent, however that dies.
            System.in.readAllBytes();
        }
        Runtime.getRuntime().halt(0);
    }

    static void fail(Throwable error) {
        error.printStackTrace(System.err);
        Runtime.getRuntime().halt(1);
    }
}

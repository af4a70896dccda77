package dev.faultline.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.benchmarks.peers.Layout;
import dev.faultline.benchmarks.peers.PeerMain;
import dev.faultline.benchmarks.peers.PeerSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another system: a JVM for each of three replicas, and one for the client. */
record Peer(PeerSystem.Name system) implements Contender {
    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:+UseSerialGC",
            "-Xmn128m",
            "-Xms512m",
            "-Xmx2g",
            "-XX:+UseTransparentHugePages",
            "-XX:-UsePerfData",
            "-Xlog:disable",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.util.zip=ALL-UNNAMED",
            // Bolt drops the replies that its queue of 600 has no room for.
            "-Dbolt.tp.queue=65536",
            "-Dagrona.disable.bounds.checks=true");

    @Override
    public Sample run(Load load, int warmupSeconds, int seconds, Path folder) throws IOException, InterruptedException {
        var json = new ObjectMapper();
        var task = new PeerMain.Task(system, Layout.onFreePorts(folder), load, warmupSeconds, seconds);
        String order = json.writeValueAsString(task);
        try (var children = new Children(folder)) {
            var replicas = new ArrayList<Process>();
            for (int id = 0; id < Layout.REPLICAS; id++) {
                replicas.add(children.start(command(folder, order, String.valueOf(id))));
            }
            Sample sample = json.treeToValue(children.ask(command(folder, order, PeerMain.CLIENT)), Sample.class);
            double largest = 0;
            for (Process replica : replicas) {
                largest = Math.max(largest, residentMiB(replica));
            }
            return sample.withReplicaMiB(largest);
        }
    }

    private static List<String> command(Path folder, String order, String role) {
        var command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(JVM_OPTIONS);
        // JRaft's libraries would leave logs in the home folder, and unpacked code in the temporary one.
        command.addAll(List.of("-Duser.home=" + folder, "-Djava.io.tmpdir=" + folder));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), PeerMain.class.getName(), order, role));
        return command;
    }

    private static double residentMiB(Process process) throws IOException {
        return Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "status")).stream()
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                .findAny()
                .orElseThrow(() -> new IOException("a replica has ended"));
    }
}

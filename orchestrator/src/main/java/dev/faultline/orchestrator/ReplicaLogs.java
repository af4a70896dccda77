package dev.faultline.orchestrator;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder of a result that holds what the replicas printed. */
record ReplicaLogs(Path folder) {
    static ReplicaLogs createIn(Path result) throws IOException {
        return new ReplicaLogs(Files.createDirectories(result.resolve("logs")));
    }

    Path of(int replica) {
        return folder.resolve("replica-" + replica + ".log");
    }

    /** A log that cannot be written must not end the run. */
    void append(int replica, String text) {
        try {
            Files.write(of(replica), text.getBytes(StandardCharsets.UTF_8), CREATE, APPEND);
        } catch (IOException e) {
            System.err.println("cannot write " + of(replica) + ": " + e.getMessage());
        }
    }
}

package dev.faultline.orchestrator;

import dev.faultline.replica.Storage;
import dev.faultline.replica.SupervisorMain;
import dev.faultline.replica.control.Jvm;
import dev.faultline.replica.control.Setting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The supervisors of all replicas, in one child of this process, since a JVM for each would slow the start. It ends when
 * its standard input does, as the replicas do in turn, so none outlives its parent, however that dies.
 */
final class LocalSupervisors {
    /**
     * A terminal signals its whole process group, but the replicas must live to hand in their evidence. A signal that is
     * ignored when a JVM starts stays ignored, in its children too.
     */
    private static final List<String> IGNORING_SIGNALS =
            List.of("/bin/sh", "-c", "trap '' INT TERM HUP; exec \"$@\"", "sh");

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final List<Storage> storage = new ArrayList<>();
    private final Process process;

    /** @param onExit hears of the end of the process, whenever and however it comes */
    LocalSupervisors(int replicas, Map<Setting, String> settings, Path log, Consumer<String> onExit)
            throws IOException {
        List<String> command = new ArrayList<>(Jvm.supervisors(replicas));
        command.add(SupervisorMain.LOCAL);
        try {
            for (int replica = 0; replica < replicas; replica++) {
                storage.add(new Storage(Files.createTempDirectory("faultline-replica-" + replica + "-")));
                command.add(storage.getLast().folder().toString());
            }
            process = launch(command, settings, log, "The replicas' supervisor", onExit);
        } catch (IOException e) {
            deleteStorage();
            throw e;
        }
    }

    /** {@code name} begins the sentence that {@code onExit} gets. */
    static Process launch(
            List<String> command, Map<Setting, String> settings, Path log, String name, Consumer<String> onExit)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(IGNORING_SIGNALS.stream(), command.stream())
                        .toList())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        settings.forEach((setting, value) -> builder.environment().put(setting.variable(), value));
        Process process = builder.start();
        var _ = process.onExit()
                .thenAccept(gone ->
                        onExit.accept(name + " exited with status " + gone.exitValue() + "; its log is " + log + "."));
        return process;
    }

    long pid() {
        return process.pid();
    }

    /** Ends them, by force if need be and also if they never reached the orchestrator, and removes what storage is left. */
    void end() {
        try {
            process.getOutputStream().close();
            if (!process.waitFor(PATIENCE)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly().waitFor();
            }
            deleteStorage();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void deleteStorage() throws IOException {
        for (Storage folder : storage) {
            folder.delete();
        }
    }
}

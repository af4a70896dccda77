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

/**
 * A supervisor as a child of this process. It ends when its standard input does, as its replica does in turn, so
 * neither outlives its parent, however that dies.
 */
final class LocalSupervisor {
    /**
     * A terminal signals its whole process group, but the replicas must live to hand in their evidence. A signal that is
     * ignored when a JVM starts stays ignored, in its children too.
     */
    private static final List<String> IGNORING_SIGNALS =
            List.of("/bin/sh", "-c", "trap '' INT TERM HUP; exec \"$@\"", "sh");

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Storage storage;
    private final Process process;

    /** @param onExit hears of the end of the process, whenever and however it comes */
    LocalSupervisor(int replica, Map<Setting, String> settings, Path log, Consumer<String> onExit) throws IOException {
        List<String> command = new ArrayList<>(IGNORING_SIGNALS);
        command.addAll(Jvm.supervisor());
        command.add(SupervisorMain.LOCAL);
        storage = new Storage(Files.createTempDirectory("faultline-replica-" + replica + "-"));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        Map<String, String> environment = builder.environment();
        settings.forEach((setting, value) -> environment.put(setting.variable(), value));
        environment.put(Setting.REPLICA.variable(), String.valueOf(replica));
        environment.put(Setting.STORAGE.variable(), storage.folder().toString());
        try {
            process = builder.start();
        } catch (IOException e) {
            storage.delete();
            throw e;
        }
        var _ = process.onExit()
                .thenAccept(gone -> onExit.accept("The supervisor of replica " + replica + " exited with status "
                        + gone.exitValue() + "; its log is " + log + "."));
    }

    /** Lets the supervisor end, also if it never reached the orchestrator. */
    void release() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Kills a supervisor that does not end by itself, and removes the storage that a killed one leaves. */
    void awaitGone() {
        try {
            if (!process.waitFor(PATIENCE)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly().waitFor();
            }
            storage.delete();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

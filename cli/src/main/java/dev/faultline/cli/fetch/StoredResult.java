package dev.faultline.cli.fetch;

import dev.faultline.model.control.RunLabels;
import dev.faultline.results.Results;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The result of one run, in a volume. */
public final class StoredResult implements Stored {
    /** The status with which the run's image refuses to export a run that never began to record. */
    private static final int NO_RESULT = 2;

    private final Kubectl kubectl;
    private final StoredRun run;
    private final Consumer<String> messages;

    StoredResult(Kubectl kubectl, StoredRun run, Consumer<String> messages) {
        this.kubectl = kubectl;
        this.run = run;
        this.messages = messages;
    }

    @Override
    public String name() {
        return run.experiment();
    }

    @Override
    public String id() {
        return run.id();
    }

    StoredRun run() {
        return run;
    }

    @Override
    public void remove() throws IOException, InterruptedException {
        awaitOrchestratorsEnd();
        kubectl.delete("persistentvolumeclaim/" + run.claim());
    }

    /** Writes nothing into the folder until the whole result has arrived. Returns false if the volume holds none. */
    public boolean copyTo(Path folder) throws IOException, InterruptedException {
        awaitOrchestratorsEnd();
        Path zip = Files.createTempFile("faultline-fetch", ".zip");
        zip.toFile().deleteOnExit();
        messages.accept("reading volume " + run.claim());
        try (var reader = new ReaderPod(kubectl, run, messages)) {
            reader.export(zip);
        } catch (Kubectl.Failure e) {
            if (e.status == NO_RESULT && Objects.toString(e.getMessage()).contains("has not started")) {
                return false;
            }
            throw e;
        }
        unpack(zip, folder);
        Files.delete(zip);
        // The operator may have noted this only after the volumes were listed.
        Optional<String> cutOff =
                StoredRun.in(kubectl.list("persistentvolumeclaims", "--selector=" + RunLabels.RUN + "=" + run.id()))
                        .stream()
                        .findAny()
                        .orElse(run)
                        .cutOff();
        if (cutOff.isPresent()) {
            Results.markInterrupted(folder, cutOff.get());
        }
        return true;
    }

    /** For a volume that may have gone with its node, and that no verdict waits for. */
    boolean tryCopyTo(Path folder) throws InterruptedException {
        try {
            return copyTo(folder);
        } catch (IOException e) {
            messages.accept("warning: volume " + run.claim() + " was not read: " + e.getMessage());
            return false;
        }
    }

    /** The zip file system refuses an archive that was cut short, and a name that leads out of the folder. */
    static void unpack(Path zip, Path folder) throws IOException {
        try (FileSystem archive = FileSystems.newFileSystem(zip);
                Stream<Path> entries = Files.walk(archive.getPath("/"))) {
            for (Path entry : entries.filter(Files::isRegularFile).toList()) {
                Path target = folder.resolve(entry.getRoot().relativize(entry).toString());
                Files.createDirectories(target.resolveSibling(""));
                Files.copy(entry, target, StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    /** It may still be writing the result, and most volumes attach to one node at a time. */
    private void awaitOrchestratorsEnd() throws IOException, InterruptedException {
        String selector = "--selector=" + RunLabels.RUN + "=" + run.id() + "," + RunLabels.COMPONENT + " in ("
                + RunLabels.ORCHESTRATOR + "," + RunLabels.COORDINATOR + ")";
        if (!kubectl.list("pods", selector).isEmpty()) {
            messages.accept("waiting for run " + run.id() + " to write its result");
            kubectl.run("wait", "--for=delete", "--timeout=10m", "pods", selector);
        }
    }
}

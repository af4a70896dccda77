package dev.faultline.cli;

import dev.faultline.model.control.RunLabels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --out} of a command that writes a result. */
final class OutOption {
    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder for the result. Default: results/NAME-TIMESTAMP.")
    @Nullable
    Path folder;

    /** A name in a cluster may be as long as a file's, which would leave no room for the timestamp. */
    Path claim(String name) {
        return OutFolder.claim(folder, RunLabels.experiment(name), LocalDateTime.now(ZoneId.systemDefault()));
    }

    /** For a folder that stayed empty. One that the user named is left. */
    void release(Path claimed) throws IOException {
        if (folder == null) {
            Files.delete(claimed);
        }
    }
}

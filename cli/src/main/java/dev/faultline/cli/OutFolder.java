package dev.faultline.cli;

import dev.faultline.model.BadInput;
import dev.faultline.model.control.RunLabels;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Claims a folder for a result. It never takes one that holds anything. */
public final class OutFolder {
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT);

    private OutFolder() {}

    /** Returns {@code asked}, or else a new {@code results/NAME-TIMESTAMP}. The folder exists and is empty. */
    public static Path claim(@Nullable Path asked, String name, LocalDateTime now) {
        Path folder =
                asked == null ? Path.of("results", RunLabels.experiment(name) + "-" + TIMESTAMP.format(now)) : asked;
        try {
            return asked == null ? createNumbered(folder) : takeEmpty(folder);
        } catch (IOException e) {
            String reason = switch (e) {
                case AccessDeniedException _ -> "permission denied";
                case FileAlreadyExistsException taken -> taken.getFile() + " is a file";
                default -> String.valueOf(e.getMessage());
            };
            throw new BadInput(
                    "cannot create the result folder " + folder + " (" + reason + ")", "name another with --out");
        }
    }

    private static Path takeEmpty(Path folder) throws IOException {
        Files.createDirectories(folder);
        try (Stream<Path> entries = Files.list(folder)) {
            if (entries.findAny().isPresent()) {
                throw new BadInput(
                        "--out",
                        "'" + folder + "' is not empty, and a result is never overwritten",
                        "name a new folder");
            }
        }
        return folder;
    }

    /** Runs that start in the same second each get their own. */
    static Path createNumbered(Path folder) throws IOException {
        Files.createDirectories(folder.resolveSibling(""));
        for (int number = 1; ; number++) {
            try {
                return Files.createDirectory(number == 1 ? folder : Path.of(folder + "-" + number));
            } catch (FileAlreadyExistsException _) {
                // The next number may be free.
            }
        }
    }
}

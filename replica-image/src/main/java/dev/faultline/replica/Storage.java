package dev.faultline.replica;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;

/** The folder that a supervisor shares with its replica's processes. */
public record Storage(Path folder) {
    Path journal() {
        return folder.resolve("journal");
    }

    /** A random name that lasts as long as the folder. */
    String identity() throws IOException {
        Path file = folder.resolve("identity");
        if (!Files.exists(file)) {
            Files.move(
                    Files.writeString(
                            folder.resolve("identity.new"), UUID.randomUUID().toString()),
                    file);
        }
        return Files.readString(file);
    }

    NoticeRing openRing() throws IOException {
        return new NoticeRing(folder.resolve("notices"), NoticeRing.CAPACITY);
    }

    /** Removes the folder with all in it, if it still exists. */
    public void delete() throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> tree = Files.walk(folder)) {
                for (Path path : tree.toList().reversed()) {
                    Files.deleteIfExists(path);
                }
            }
        }
    }
}

package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.model.input.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileWatchTest {
    private final List<Object> heard = new ArrayList<>();
    private Path file;
    private FileWatch watch;

    @BeforeEach
    void watchAFile(@TempDir Path folder) throws IOException {
        file = Files.writeString(folder.resolve("a.yaml"), "old");
        watch = new FileWatch(List.of(file), List.of(Source.read(file)));
    }

    @Test
    void reportsASaveOnceAndNotTheStepsOnTheWay() throws IOException {
        poll(2);
        Files.delete(file);
        poll(1);
        Files.writeString(file, "ne");
        poll(1);
        Files.writeString(file, "new");
        poll(5);

        assertThat(heard).containsExactly(List.of(Source.of(file.toString(), "new")));
    }

    @Test
    void reportsAFileThatStaysAwayAndItsReturn() throws IOException {
        Files.delete(file);
        poll(5);
        Files.writeString(file, "old");
        poll(5);

        assertThat(heard)
                .containsExactly(file + ": no such file; check the path", List.of(Source.of(file.toString(), "old")));
    }

    @Test
    void readsNoDeviceAgain() {
        watch = new FileWatch(List.of(Path.of("/dev/null")), List.of(Source.of("/dev/null", "piped")));
        poll(5);

        assertThat(heard).isEmpty();
    }

    private void poll(int times) {
        for (int i = 0; i < times; i++) {
            watch.poll(heard::add, heard::add);
        }
    }
}

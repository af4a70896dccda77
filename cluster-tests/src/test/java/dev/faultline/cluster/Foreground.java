package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A command that goes on, with a process group of its own as at a terminal. */
final class Foreground implements AutoCloseable {
    private final List<String> words;
    private final Path out;
    private final Path err;
    private final Process process;

    Foreground(Path folder, List<String> words) throws IOException {
        Command.requireOwnCluster();
        this.words = words;
        out = Files.createTempFile(folder, "out", ".txt");
        err = Files.createTempFile(folder, "err", ".txt");
        // A test run in the background of a script inherits an ignored SIGINT.
        process = new ProcessBuilder(Stream.concat(Stream.of("setsid", "env", "--default-signal=INT"), words.stream())
                        .toList())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
    }

    void awaitMessage(String regex) {
        eventually(() -> assertThat(err).content().containsPattern(regex));
    }

    /** The signal reaches the command's children too. */
    Command pressCtrlC() throws IOException, InterruptedException {
        Command.run("bash", "-c", "kill -INT -- -" + process.pid()).ok();
        return awaitEnd();
    }

    Command awaitEnd() throws IOException, InterruptedException {
        assertThat(process.waitFor(Duration.ofMinutes(4)))
                .as(Files.readString(err))
                .isTrue();
        return new Command(words, process.exitValue(), Files.readString(out), Files.readString(err));
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}

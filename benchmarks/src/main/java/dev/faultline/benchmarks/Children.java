package dev.faultline.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The processes of one run, which write their messages to one log. */
final class Children implements AutoCloseable {
    private static final int QUOTED_LINES = 20;

    private final Path log;
    private final List<Process> started = new ArrayList<>();

    Children(Path folder) {
        log = folder.resolve("log");
    }

    Process start(List<String> command) throws IOException {
        return start(new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile())));
    }

    /** Runs a command to its end, and returns the JSON that it printed. */
    JsonNode ask(List<String> command) throws IOException, InterruptedException {
        Process process = start(new ProcessBuilder(command));
        byte[] answer = process.getInputStream().readAllBytes();
        if (process.waitFor() != 0) {
            List<String> lines = Files.readAllLines(log);
            throw new IOException("a process exited with status " + process.exitValue() + ":\n"
                    + String.join("\n", lines.subList(Math.max(0, lines.size() - QUOTED_LINES), lines.size())));
        }
        return new ObjectMapper().readTree(answer);
    }

    private Process start(ProcessBuilder builder) throws IOException {
        Process process = builder.redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        started.add(process);
        return process;
    }

    @Override
    public void close() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }
}

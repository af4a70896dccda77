package dev.faultline.replica;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Consumer;

/** Passes on what a replica's processes print, up to a limit for all of them together. */
final class ReplicaLog {
    static final int LIMIT_CHARS = 4 << 20;
    private static final int TAIL_CHARS = 2000;
    private static final int TAIL_LINES = 8;

    private final Consumer<String> sink;
    private final StringBuilder tail = new StringBuilder();
    private long total;

    ReplicaLog(Consumer<String> sink) {
        this.sink = sink;
    }

    /** Reads a process's output to its end, also past the limit, so that printing never blocks the process. */
    void follow(InputStream output) {
        try (Reader reader = new InputStreamReader(output, StandardCharsets.UTF_8)) {
            char[] piece = new char[8192];
            for (int length = reader.read(piece); length >= 0; length = reader.read(piece)) {
                write(new String(piece, 0, length));
            }
        } catch (IOException e) {
            note("cannot read the replica's output: " + e.getMessage());
        }
    }

    /** Adds a line of the supervisor's own. */
    synchronized void note(String line) {
        pass("[supervisor] " + line + "\n");
    }

    /** The last lines that were printed since the previous call. */
    synchronized String takeLastLines() {
        List<String> lines = tail.toString().strip().lines().toList();
        tail.setLength(0);
        return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    }

    private synchronized void write(String text) {
        tail.append(text);
        tail.delete(0, Math.max(0, tail.length() - TAIL_CHARS));
        pass(text);
    }

    private void pass(String text) {
        if (total < LIMIT_CHARS) {
            total += text.length();
            sink.accept(total < LIMIT_CHARS ? text : text + "\n[supervisor] the log is full; the rest is dropped\n");
        }
    }
}

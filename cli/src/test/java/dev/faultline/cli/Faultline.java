package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The real {@code ./faultline}, running in a folder of the test's. */
final class Faultline implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** Its JVMs end before the optimizing compiler would pay off. */
    private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    private final Process process;
    private final Path out;
    private final Path err;
    private final Set<ProcessHandle> children = new HashSet<>();
    private int errSeen;

    Faultline(Path folder, String... args) throws IOException {
        this(folder, List.of("JDK_JAVA_OPTIONS=" + QUICK_START), args);
    }

    /** {@code prefix} is what {@code env} takes before the command: variables, or a program that runs it. */
    Faultline(Path folder, List<String> prefix, String... args) throws IOException {
        out = Files.createTempFile(folder, "out", ".txt");
        err = Files.createTempFile(folder, "err", ".txt");
        // A test run in the background of a script inherits an ignored SIGINT.
        var command = new ArrayList<>(List.of("env", "--default-signal=INT"));
        command.addAll(prefix);
        command.add(Outcome.ROOT + "/faultline");
        command.addAll(List.of(args));
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
    }

    static Outcome run(Path folder, String... args) throws IOException, InterruptedException {
        try (var command = new Faultline(folder, args)) {
            return command.finish();
        }
    }

    /** The one row that the query gives. */
    static JsonNode row(Path run, String sql) throws IOException, InterruptedException {
        JsonNode rows = run(run.getParent(), "query", run.toString(), sql, "--json")
                .exited(0)
                .json();
        assertThat(rows).hasSize(1);
        return rows.get(0);
    }

    /** Waits for a match in standard error, after the previous one, and returns it. */
    String awaitMessage(String regex) {
        Pattern pattern = Pattern.compile(regex);
        var matched = new StringBuilder();
        await().atMost(PATIENCE).pollInSameThread().untilAsserted(() -> {
            boolean alive = process.isAlive();
            String text = messages();
            var match = pattern.matcher(text);
            boolean found = match.find(errSeen);
            if (!found && !alive) {
                throw new IllegalStateException("It ended without /" + regex + "/:\n" + text + Files.readString(out));
            }
            assertThat(found).as("/%s/ in:%n%s", regex, text).isTrue();
            errSeen = match.end();
            matched.append(match.group());
        });
        return matched.toString();
    }

    /** Waits until the progress shows this time, or a later one. */
    void awaitSecond(int second) {
        double shown;
        do {
            shown = Double.parseDouble(awaitMessage("(?m)(?<=^ {0,9})\\d+\\.\\d(?=s )"));
        } while (shown < second);
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    /** The processes below the command, which {@link #survivors} remembers. */
    List<ProcessHandle> children() {
        List<ProcessHandle> now = process.descendants().toList();
        children.addAll(now);
        return now;
    }

    /** Of the command and of the processes below it. */
    List<InetAddress> listeners() throws IOException {
        return Listeners.of(Stream.concat(Stream.of(process.toHandle()), children().stream())
                .toList());
    }

    /** A process that has exited has no command, even while it waits for a new parent to reap it. */
    List<ProcessHandle> survivors() {
        return children.stream()
                .filter(child -> child.isAlive() && child.info().command().isPresent())
                .toList();
    }

    /** Signals every process, as a terminal does. */
    void pressCtrlC() throws IOException, InterruptedException {
        String ids = children().stream().map(child -> " " + child.pid()).collect(Collectors.joining());
        new ProcessBuilder("sh", "-c", "kill -INT " + process.pid() + ids)
                .start()
                .waitFor();
    }

    void kill() throws InterruptedException {
        children();
        process.destroyForcibly().waitFor();
    }

    Outcome finish() throws IOException, InterruptedException {
        boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(ended).as("ended:%n%s", messages()).isTrue();
        return new Outcome(process.exitValue(), Files.readString(out), messages());
    }

    @Override
    public void close() {
        children();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private String messages() throws IOException {
        return Files.readString(err).replace("NOTE: Picked up JDK_JAVA_OPTIONS: " + QUICK_START + "\n", "");
    }
}

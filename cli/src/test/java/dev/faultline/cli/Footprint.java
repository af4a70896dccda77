package dev.faultline.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a JVM of a run holds, seen from outside on Linux. Each method throws {@link IOException} once it has ended. */
final class Footprint {
    private static final Pattern ROLE = Pattern.compile("dev\\.faultline\\.replica\\.(\\w+)Main");
    private static final double MIB = 1 << 20;

    private final ProcessHandle process;
    private final Path folder;

    private Footprint(ProcessHandle process) {
        this.process = process;
        folder = Path.of("/proc", String.valueOf(process.pid()));
    }

    /** Of the command and of each JVM below it. */
    static List<Footprint> of(Faultline run) {
        return Stream.concat(Stream.of(run.handle()), run.children().stream())
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .map(Footprint::new)
                .toList();
    }

    /** Such as {@code Replica 4711}. */
    String name() throws IOException {
        Matcher role = ROLE.matcher(Files.readString(folder.resolve("cmdline")));
        return (role.find() ? role.group(1) : "Command") + " " + process.pid();
    }

    double peakResidentMib() throws IOException {
        return number(Files.readString(folder.resolve("status")), "VmHWM:\\s+(\\d+)") * 1024 / MIB;
    }

    double threadsAndFiles() throws IOException {
        try (Stream<Path> threads = Files.list(folder.resolve("task"));
                Stream<Path> files = Files.list(folder.resolve("fd"))) {
            return (double) (threads.count() + files.count());
        }
    }

    double liveHeapMib() throws IOException {
        String text = histogram();
        // The collector leaves some dead objects in place, as fillers.
        double fillers = text.contains("FillerElement") ? number(text, "(\\d+) +\\S+FillerElement") : 0;
        return (number(text, "\nTotal +\\d+ +(\\d+)") - fillers) / MIB;
    }

    /** Tells a leak from a buffer that has grown. */
    double liveObjects() throws IOException {
        return number(histogram(), "\nTotal +(\\d+)");
    }

    /** Of what survives a full collection, which this forces. */
    private String histogram() throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process histogram = new ProcessBuilder(
                        jcmd, "-J-XX:TieredStopAtLevel=1", String.valueOf(process.pid()), "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        return new String(histogram.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    private static double number(String text, String regex) throws IOException {
        Matcher match = Pattern.compile(regex).matcher(text);
        if (!match.find()) {
            throw new IOException("no /" + regex + "/ in: " + text);
        }
        return Long.parseLong(match.group(1));
    }
}

package dev.faultline.replica.control;

import dev.faultline.model.BadInput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** How the JVMs of a run start and end. Each has the class path of its parent. */
public final class Jvm {
    /** Lies beside the jar that is the class path, if one was made. It fits any heap and collector. */
    public static final String CLASS_ARCHIVE = "classes.jsa";

    /** The archive is made with it, since DuckDB needs it. A JVM that differs prints errors, and starts more slowly. */
    public static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

    private static final Pattern CHOOSES_ANOTHER_COLLECTOR =
            Pattern.compile("-XX:\\+Use(Parallel|G1|Z|Shenandoah|Epsilon)GC");
    private static final Pattern SIZES_HEAP = Pattern.compile("-Xm[sx].*|-XX:(Min|Initial|Max)(HeapSize|RAM).*");

    /** The JIT competes with the run for cores, and deep inlining gains little where bytes move in bulk. */
    private static final List<String> MODEST_INLINING =
            List.of("-XX:MaxInlineLevel=6", "-XX:InlineSmallCode=1000", "-XX:FreqInlineSize=100");

    private Jvm() {}

    /** Ends this process when any of its threads fails, with the exit statuses of the command line. */
    public static void haltOnUncaughtException() {
        Thread.setDefaultUncaughtExceptionHandler((_, error) -> {
            if (error instanceof BadInput) {
                System.err.println(error.getMessage());
                Runtime.getRuntime().halt(2);
            }
            error.printStackTrace(System.err);
            Runtime.getRuntime().halt(3);
        });
    }

    /** The one process that supervises so many local replicas. */
    public static List<String> supervisors(int replicas) {
        List<String> options = List.of(
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xms16m",
                "-Xmx" + 64 * replicas + "m",
                HeapKeeper.OPTION,
                "-Djdk.reflect.useNativeAccessorOnly=true");
        return command(options, "dev.faultline.replica.SupervisorMain");
    }

    /** The image's {@code vmi-sidecar} has the same options. */
    public static List<String> injector() {
        List<String> options = List.of(
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xms4m",
                "-Xmn2m",
                "-Xmx32m",
                "-XX:TrimNativeHeapInterval=5000");
        return command(options, "dev.faultline.replica.InjectorMain");
    }

    /** A default gives way to the user's options where the JVM would refuse the two together. */
    public static List<String> replica(List<String> userOptions) {
        return command(forLoad(userOptions), "dev.faultline.replica.ReplicaMain");
    }

    public static List<String> generator() {
        return command(forLoad(List.of()), "dev.faultline.orchestrator.GeneratorMain");
    }

    private static List<String> forLoad(List<String> userOptions) {
        List<String> options = new ArrayList<>(List.of("-XX:+ExitOnOutOfMemoryError"));
        options.addAll(MODEST_INLINING);
        if (userOptions.stream().noneMatch(CHOOSES_ANOTHER_COLLECTOR.asMatchPredicate())) {
            options.addAll(List.of("-XX:+UseSerialGC", HeapKeeper.OPTION, "-XX:MaxHeapFreeRatio=100"));
        }
        if (userOptions.stream().noneMatch(SIZES_HEAP.asMatchPredicate())) {
            // Small until the load needs more. Half of a container's limit stays for buffers and the supervisor.
            options.addAll(List.of("-Xms48m", "-XX:MaxRAMPercentage=50"));
        }
        options.addAll(userOptions);
        return options;
    }

    public static String program() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    private static List<String> command(List<String> options, String mainClass) {
        List<String> command = new ArrayList<>();
        command.add(program());
        String classPath = System.getProperty("java.class.path");
        Path archive = Path.of(classPath).resolveSibling(CLASS_ARCHIVE);
        if (Files.exists(archive)) {
            // At its own address it needs no patching, so all processes share its pages.
            command.addAll(List.of(
                    "-XX:SharedArchiveFile=" + archive,
                    NATIVE_ACCESS,
                    "-XX:+UnlockDiagnosticVMOptions",
                    "-XX:ArchiveRelocationMode=0"));
        }
        // A killed JVM would leave its file of performance counters behind.
        command.add("-XX:-UsePerfData");
        // The code that writes classes is hot only as a process starts, and is costly to compile.
        command.addAll(List.of(
                "-XX:CompileCommand=quiet",
                "-XX:CompileCommand=CompileThresholdScaling,jdk.internal.classfile.*::*,20.0"));
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, mainClass));
        return List.copyOf(command);
    }
}

package dev.faultline.cli;

import dev.faultline.replica.control.Jvm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/**
 * Archives the classes that the processes of a run load, beside the command's jar, which is this program's class path.
 * It holds no profiles: one of one algorithm would favour it over the others.
 */
public final class ClassArchive {
    private static final String TRAINING = """
            apiVersion: faultline.dev/v1alpha1
            kind: Experiment
            metadata: {name: training}
            spec:
              algorithm: {name: pbft}
              replicas: 2
              tolerate: 0
              application: {name: kv}
              faultSchedule: training
              network: {latency: 1ms}
              warmup: 100ms
              duration: 300ms
            ---
            apiVersion: faultline.dev/v1alpha1
            kind: FaultSchedule
            metadata: {name: training}
            spec:
              faults:
                - {name: pause, at: 100ms, duration: 10ms, target: {role: leader}, pause: {}}
            """;

    private static final String SIGNATURE = "META-INF/[^/]*\\.(SF|DSA|RSA|EC)";

    private ClassArchive() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Path jar = Path.of(System.getProperty("java.class.path")).toAbsolutePath();
        for (Path library : filesIn(jar.resolveSibling(""), ".jar")) {
            unsign(library);
        }
        Path work = Files.createTempDirectory("faultline-training-");
        try {
            Path list = Files.write(work.resolve("classes"), train(jar, work));
            Path draft = jar.resolveSibling(Jvm.CLASS_ARCHIVE + ".new");
            java(
                    List.of(
                            "-Xshare:dump",
                            "-XX:SharedClassListFile=" + list,
                            "-XX:SharedArchiveFile=" + draft,
                            "-cp",
                            jar.toString()),
                    "");
            Files.move(draft, jar.resolveSibling(Jvm.CLASS_ARCHIVE), StandardCopyOption.REPLACE_EXISTING);
        } finally {
            try (Stream<Path> files = Files.walk(work)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    /** No class of a signed jar is archived, and each JVM would spend half a second on its list of digests. */
    private static void unsign(Path library) throws IOException {
        List<String> signatures;
        try (var entries = new JarFile(library.toFile(), false)) {
            signatures = entries.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.matches(SIGNATURE))
                    .toList();
        }
        if (signatures.isEmpty()) {
            return;
        }
        // It writes a new file, so other links to the old one keep theirs.
        try (FileSystem content = FileSystems.newFileSystem(library)) {
            for (String signature : signatures) {
                Files.delete(content.getPath(signature));
            }
            Path file = content.getPath(JarFile.MANIFEST_NAME);
            var manifest = new Manifest(new ByteArrayInputStream(Files.readAllBytes(file)));
            manifest.getEntries().clear();
            try (OutputStream out = Files.newOutputStream(file)) {
                manifest.write(out);
            }
        }
    }

    /** Makes a short run, and joins the lists that its JVMs write. */
    private static Set<String> train(Path jar, Path work) throws IOException, InterruptedException {
        Path experiment = Files.writeString(work.resolve("training.yaml"), TRAINING);
        java(
                List.of(
                        "-jar",
                        jar.toString(),
                        "run",
                        experiment.toString(),
                        "--out",
                        work.resolve("result").toString()),
                "-XX:TieredStopAtLevel=1 '-XX:DumpLoadedClassList=" + work.resolve("%p.list") + "'");
        var lines = new LinkedHashSet<String>();
        for (Path list : filesIn(work, ".list")) {
            String text = Files.readString(list);
            // A replica is killed, perhaps within a line. Each list numbers its classes anew.
            text.substring(0, text.lastIndexOf('\n') + 1)
                    .lines()
                    // Resolving constants would link picocli, whose classes are too old to be archived after that.
                    .filter(line -> !line.startsWith("@cp "))
                    .forEach(line -> lines.add(line.replaceFirst(" id: \\d+$", "")));
        }
        return lines;
    }

    /** {@code inherited} options hold for the JVM's children too. */
    private static void java(List<String> arguments, String inherited) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(Jvm.program(), "-XX:+UseSerialGC", Jvm.NATIVE_ACCESS));
        command.addAll(arguments);
        var builder = new ProcessBuilder(command).inheritIO();
        builder.environment().put("JDK_JAVA_OPTIONS", inherited);
        int status = builder.start().waitFor();
        if (status != 0) {
            throw new IOException("exit status " + status + " of " + command);
        }
    }

    private static List<Path> filesIn(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }
}

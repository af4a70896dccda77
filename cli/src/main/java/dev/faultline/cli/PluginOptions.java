package dev.faultline.cli;

import dev.faultline.core.Catalog;
import dev.faultline.core.PluginJar;
import dev.faultline.model.BadInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The option {@code --plugin}. */
final class PluginOptions {
    @Option(names = "--plugin", paramLabel = "JAR", description = "Add the algorithms and applications in this jar.")
    List<Path> files = new ArrayList<>();

    /**
     * @param folder holds the jars, for the replicas' processes; empty if there are none
     * @param facts what a result records of the jars
     */
    record Loaded(Catalog catalog, Optional<Path> folder, Map<String, String> facts) {}

    /** Works on copies, since a replica that restarts must not find a jar that was rebuilt meanwhile. */
    Loaded load(Terminal terminal) throws IOException {
        if (files.isEmpty()) {
            return new Loaded(Catalog.load(), Optional.empty(), Map.of());
        }
        Path folder = Files.createTempDirectory("faultline-plugins-");
        folder.toFile().deleteOnExit();
        var seen = new HashSet<Path>();
        var jars = new ArrayList<PluginJar>();
        for (Path file : files) {
            String place = "--plugin " + file;
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                String cause = Files.exists(file) ? "is not a file that can be read" : "no such file";
                throw new BadInput(cause, "name the jar that your build makes").in(place);
            }
            if (seen.add(file.toRealPath())) {
                Path copy = Files.copy(file, folder.resolve(jars.size() + ".jar"));
                copy.toFile().deleteOnExit();
                try (var _ = terminal.warnIfStuck("loading " + file)) {
                    jars.add(PluginJar.open(copy, place));
                }
            }
        }
        return new Loaded(Catalog.load(jars), Optional.of(folder), PluginJar.describe(jars));
    }
}

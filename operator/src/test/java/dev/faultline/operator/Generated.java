package dev.faultline.operator;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A definition in {@code crds/}, and its class. */
record Generated(Class<? extends HasMetadata> kind, JsonNode schema) {
    static List<Generated> all() throws IOException, ClassNotFoundException {
        List<Generated> all = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of("../crds"), "*.yml")) {
            for (Path file : files) {
                JsonNode spec =
                        Samples.read(Files.readString(file), JsonNode.class).path("spec");
                Class<?> kind = Class.forName(
                        "dev.faultline.crds." + spec.at("/names/kind").asText());
                all.add(new Generated(
                        kind.asSubclass(HasMetadata.class), spec.at("/versions/0/schema/openAPIV3Schema")));
            }
        }
        return all;
    }

    @Override
    public String toString() {
        return kind.getSimpleName();
    }
}

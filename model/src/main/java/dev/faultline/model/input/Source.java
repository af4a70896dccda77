package dev.faultline.model.input;

import dev.faultline.model.BadInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** The content of one file at one moment. */
public final class Source {
    /** What the Kubernetes API server takes in one request. */
    public static final int MOST_BYTES = 3 << 20;

    private final String name;
    private final byte[] bytes;

    private Source(String name, byte[] bytes) {
        this.name = name;
        this.bytes = bytes;
    }

    public static Source of(String name, String yaml) {
        return new Source(name, yaml.getBytes(StandardCharsets.UTF_8));
    }

    public static Source read(Path file) {
        String name = file.toString();
        if (Files.isDirectory(file)) {
            throw new BadInput("is a folder", "name the YAML files in it").in(name);
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new BadInput("is too large", "the limit is " + (MOST_BYTES >> 20) + " MiB a file").in(name);
            }
            return new Source(name, bytes);
        } catch (NoSuchFileException _) {
            throw new BadInput("no such file", "check the path").in(name);
        } catch (AccessDeniedException _) {
            throw new BadInput("permission denied", "make the file readable").in(name);
        } catch (IOException e) {
            throw new BadInput("cannot be read (" + e.getMessage() + ")", "check the path").in(name);
        }
    }

    String name() {
        return name;
    }

    /** Without byte order marks: files that were joined have one each. */
    String text() {
        try (var reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
            return reader.readAllAsString().replace("\n\uFEFF", "\n");
        } catch (IOException _) {
            throw new BadInput("is not UTF-8 text", "save it as UTF-8").in(name);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Source source && name.equals(source.name) && Arrays.equals(bytes, source.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}

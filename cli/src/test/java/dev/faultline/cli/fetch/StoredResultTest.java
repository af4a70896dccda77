package dev.faultline.cli.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredResultTest {
    @TempDir
    Path temporary;

    private Path zip(int missingBytes, String... names) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (String name : names) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(name.getBytes(StandardCharsets.UTF_8));
            }
        }
        return Files.write(
                temporary.resolve("result.zip"), Arrays.copyOf(bytes.toByteArray(), bytes.size() - missingBytes));
    }

    @Test
    void unpacksFolders() throws IOException {
        StoredResult.unpack(zip(0, "logs/replica-0.log", "summary.json"), temporary.resolve("out"));

        assertThat(temporary.resolve("out/logs/replica-0.log")).hasContent("logs/replica-0.log");
        assertThat(temporary.resolve("out/summary.json")).hasContent("summary.json");
    }

    @ParameterizedTest
    @CsvSource({"30, summary.json", "0, ../outside"})
    void writesNothingOfAnArchiveThatIsCutShortOrLeadsOutOfTheFolder(int missingBytes, String name) throws IOException {
        Path zip = zip(missingBytes, "logs/replica-0.log", name);

        assertThatThrownBy(() -> StoredResult.unpack(zip, temporary.resolve("out")))
                .isInstanceOf(ZipException.class);
        assertThat(temporary.toFile().list()).containsExactly("result.zip");
    }
}

package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.model.BadInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutFolderTest {
    @TempDir
    Path folder;

    @Test
    void runsOfOneSecondGetAFolderEach() throws IOException {
        Path wanted = folder.resolve("results/demo");

        assertThat(OutFolder.createNumbered(wanted)).isEqualTo(wanted).isEmptyDirectory();
        assertThat(OutFolder.createNumbered(wanted)).hasFileName("demo-2").isEmptyDirectory();
    }

    @Test
    void takesOnlyANewOrEmptyFolder() throws IOException {
        assertThat(claim(folder)).isEqualTo(folder);
        assertThat(claim(folder.resolve("a/b"))).isEmptyDirectory();
        Path file = Files.writeString(folder.resolve("file"), "kept");

        assertThatThrownBy(() -> claim(folder)).isInstanceOf(BadInput.class).hasMessageContaining("is not empty");
        assertThatThrownBy(() -> claim(file)).isInstanceOf(BadInput.class).hasMessageContaining("is a file");
        assertThat(file).hasContent("kept");
    }

    private static Path claim(Path asked) {
        return OutFolder.claim(asked, "demo", LocalDateTime.MIN);
    }
}

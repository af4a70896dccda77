package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GuaranteesTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern NAMED = Pattern.compile("`(\\w+(?:Test|IT)\\.\\w+)`");
    private static final Pattern DECLARED = Pattern.compile("void (\\w+)\\(");

    @Test
    void everyTestThatThePageNamesExists() throws IOException {
        Set<String> declared = new HashSet<>();
        for (Path file : testSources()) {
            String prefix = file.getFileName().toString().replace(".java", ".");
            DECLARED.matcher(Files.readString(file)).results().forEach(test -> declared.add(prefix + test.group(1)));
        }

        assertThat(NAMED.matcher(Files.readString(ROOT.resolve("docs/guarantees.md")))
                        .results()
                        .map(name -> name.group(1)))
                .isNotEmpty()
                .filteredOn(name -> !declared.contains(name))
                .isEmpty();
    }

    private static List<Path> testSources() throws IOException {
        List<Path> sources = new ArrayList<>();
        try (Stream<Path> modules = Files.list(ROOT)) {
            for (Path tests : modules.map(module -> module.resolve("src/test/java"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(tests)) {
                    files.filter(Files::isRegularFile).forEach(sources::add);
                }
            }
        }
        return sources;
    }
}

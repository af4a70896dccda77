package dev.faultline.cli;

import static dev.faultline.cli.MainTest.execute;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginTest {
    private static final String SERVICES = "META-INF/services/dev.faultline.api.AlgorithmProvider";

    @TempDir
    Path folder;

    private static String refusal(Object jar) {
        return execute("list", "--plugin", jar.toString()).refusal();
    }

    @Test
    void everyCommandThatNamesAnAlgorithmTakesAJarWithoutServices() throws Exception {
        String jar = new Plugins(folder, "public final class", "final class").jar();

        assertThat(execute("list", "--plugin", jar, "--plugin", jar).exited(0).out())
                .contains("fixed-leader: ", "poll: 200ms", "Append, Commit, Poll, Stored", "tickets: ", "raft: ");
        execute("validate", Plugins.EXPERIMENT, "--plugin", jar).exited(0);
        execute("test", "raft", "--application", "tickets", "--seeds", "2", "--plugin", jar)
                .exited(0);
        assertThat(execute("test", "fixed-leader", "--scenarios", "--plugin", jar)
                        .exited(1)
                        .out())
                .contains("loss of f replicas: failed", "restart of all: passed");
        assertThat(execute("validate", Plugins.EXPERIMENT).refusal()).contains("unknown algorithm 'fixed-leader'");
    }

    @Test
    void servicesChooseAmongTheClasses() throws Exception {
        var plugin = new Plugins(folder);
        Files.writeString(plugin.entry(SERVICES), "\uFEFF# mine\r\nexample.FixedLeader \r\n");
        assertThat(execute("list", "--plugin", plugin.jar()).exited(0).out())
                .contains("fixed-leader")
                .doesNotContain("tickets");

        Files.writeString(plugin.entry(SERVICES), "FixedLeader");
        assertThat(refusal(plugin.jar())).contains("lists 'FixedLeader'", "with its package");
    }

    @Test
    void twoBuildsOfOneClassCanBeCompared() throws Exception {
        String other = new Plugins(folder, "fixed-leader", "second", "\"tickets\"", "\"stubs\"").jar();

        assertThat(execute("list", "--plugin", new Plugins(folder).jar(), "--plugin", other)
                        .exited(0)
                        .out())
                .contains("fixed-leader: ", "second: ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "fixed-leader" | "raft" | RaftProvider and example.FixedLeader are both named 'raft'
            "fixed-leader" | null | example.FixedLeader has no name
            record Poll( | record Odd(byte[] data) implements Message {} record Poll( | Odd.data: byte[] has no encoding
            List.of(POLL) | List.of(POLL, POLL) | two parameters named 'poll'
            public sealed | FixedLeader(int size) {} public sealed | example.FixedLeader has no constructor without arguments
            Duration.ofMillis(200) | Duration.ofDays(Long.MAX_VALUE) | threw java.lang.ArithmeticException: long overflow at example.FixedLeader.<clinit>
            """)
    void refusesAFlawedProviderWithOneLine(String piece, String flaw, String message) throws Exception {
        var plugin = new Plugins(folder, piece, flaw, "resend(from, stored);", "resend(from, stored); default -> {}");

        assertThat(refusal(plugin.jar())).contains(message);
    }

    @Test
    void refusesAJarThatCannotServe() throws Exception {
        assertThat(refusal(folder)).contains("is not a file");
        assertThat(refusal(Plugins.EXPERIMENT)).contains("experiment.yaml: is not a jar");

        var plugin = new Plugins(folder);
        Files.delete(plugin.entry("example/FixedLeader$Message.class"));
        assertThat(refusal(plugin.jar())).contains("needs a class that is not there: example/FixedLeader$Message");

        Path provider = plugin.entry("example/FixedLeader.class");
        ByteBuffer code = ByteBuffer.wrap(Files.readAllBytes(provider));
        Files.write(provider, code.putShort(6, (short) 999).array());
        Files.delete(plugin.entry("example/Tickets.class"));
        assertThat(refusal(plugin.jar())).contains("compiled for a later Java", "--release");
    }

    @Test
    void refusesAJarWithoutAProvider() throws Exception {
        String jar = new Plugins(folder, "public final class", "public abstract class").jar();

        assertThat(refusal(jar)).contains("my plugin.jar: holds no algorithm and no application");
    }

    @Test
    void theTutorialListsTheExampleAsItIs() throws IOException {
        String tutorial = Files.readString(Outcome.ROOT.resolve("docs/plugins.md"));

        for (String name : List.of(
                "src/main/java/example/FixedLeader.java",
                "src/main/java/example/Tickets.java",
                "src/test/java/example/FixedLeaderTest.java",
                "experiment.yaml",
                "Dockerfile")) {
            String listing =
                    Files.readString(Plugins.PROJECT.resolve(name)).replaceFirst("(?s)^.*\nimport [^\n]*\n\n", "");
            assertThat(tutorial).as(name).contains("\n" + listing + "```\n");
        }
    }
}

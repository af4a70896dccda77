package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A command that has run, from the project's root. */
record Command(List<String> words, int status, String out, String err) {
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    static Command run(String input, List<String> words) {
        requireOwnCluster();
        try {
            Path folder = Files.createTempDirectory("faultline-command");
            Path in = Files.writeString(folder.resolve("in"), input);
            Path out = folder.resolve("out");
            Path err = folder.resolve("err");
            Process process = new ProcessBuilder(words)
                    .redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                assertThat(process.waitFor(PATIENCE)).as("%s ends", words).isTrue();
                return new Command(words, process.exitValue(), Files.readString(out), Files.readString(err));
            } finally {
                process.destroyForcibly();
                for (Path file : List.of(in, out, err, folder)) {
                    Files.delete(file);
                }
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static Command run(String... words) {
        return run("", List.of(words));
    }

    /** Its standard output, if it succeeded. */
    String ok() {
        assertThat(status).as("%s", this).isZero();
        return out;
    }

    /** Its standard error, if it failed. */
    String refusal() {
        assertThat(status).as("%s", this).isNotZero();
        return err;
    }

    JsonNode json() {
        return parse(ok());
    }

    static JsonNode parse(String json) {
        try {
            return new ObjectMapper().readTree(json);
        } catch (JsonProcessingException e) {
            throw new AssertionError(json, e);
        }
    }

    /** These tests install, delete and scale, so they must never meet the user's own cluster. */
    static void requireOwnCluster() {
        String cluster = System.getenv("FAULTLINE_CLUSTER");
        String kubeconfig = System.getenv("KUBECONFIG");
        if (cluster == null || kubeconfig == null || !Path.of(kubeconfig).startsWith(cluster)) {
            throw new IllegalStateException("run these tests with scripts/test --cluster");
        }
    }
}

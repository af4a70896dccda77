package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.model.status.Summary;
import java.nio.file.Path;

/** What a command left: its exit status, standard output and standard error. */
record Outcome(int status, String out, String err) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    static final String QUICKSTART = ROOT.resolve("examples/quickstart.yaml").toString();
    static final String LIVE = ROOT.resolve("examples/live.yaml").toString();

    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    Outcome exited(int expected) {
        assertThat(status).as("%s", this).isEqualTo(expected);
        assertThat(err).doesNotContain("\tat ", "WARNING");
        return this;
    }

    /** Asserts that the input was refused with one line, and returns it. */
    String refusal() {
        exited(2);
        assertThat(out).isEmpty();
        assertThat(err).hasLineCount(1).startsWith("error: ");
        return err.strip();
    }

    JsonNode json() {
        return as(JsonNode.class);
    }

    Summary summary() {
        return as(Summary.class);
    }

    private <T> T as(Class<T> type) {
        try {
            return JSON.readValue(out, type);
        } catch (JsonProcessingException e) {
            throw new AssertionError("Not one JSON document: " + this, e);
        }
    }
}

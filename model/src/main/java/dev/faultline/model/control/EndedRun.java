package dev.faultline.model.control;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.model.status.RunVerdict;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** An entry of a Campaign's {@code status.runs}. Once it is there, the run is final. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record EndedRun(
        @JsonPropertyDescription("Its folder in the result: 2-r0 is repetition 0 of the second combination.")
        String name,

        @JsonPropertyDescription("Missed: an objective. Violated: safety. Broken: it broke off, or its safety is "
                + "unknown. Lost: it could not start, lost its orchestrator, or was edited.")
        RunVerdict verdict,

        @JsonPropertyDescription("The label faultline.dev/run of its volume. A run that is Lost has none.") @Nullable
        String id,

        @JsonPropertyDescription("Why it did not pass.") @Nullable
        String message) {
    private static final ObjectMapper JSON = new ObjectMapper();

    public static EndedRun parse(String json) {
        try {
            return JSON.readValue(json, EndedRun.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String json() {
        return JSON.valueToTree(this).toString();
    }
}

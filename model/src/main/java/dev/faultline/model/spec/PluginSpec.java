package dev.faultline.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An algorithm or an application. */
public record PluginSpec(
        @JsonPropertyDescription("Its name, as faultline list shows it.") @Nullable
        String name,

        @JsonPropertyDescription("Its parameters, as faultline list shows them. They are checked as the run starts.")
        @Nullable
        Map<String, @Nullable Object> parameters) {}

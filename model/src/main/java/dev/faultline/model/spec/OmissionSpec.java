package dev.faultline.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code omission} kind. */
public record OmissionSpec(
        @JsonPropertyDescription("The share of messages dropped, such as 30%. Default: 100%.") @Nullable
        String probability,

        @JsonPropertyDescription("Seen from the target: both, in or out. Default: both.") @Nullable
        String direction,

        @JsonPropertyDescription("The mean run of drops. Default: drops are independent.") @Nullable
        Double burst,

        @JsonPropertyDescription("Drop only these message types, as faultline list shows them. Default: all.") @Nullable
        List<String> messages,

        @JsonPropertyDescription("Also act on the links to clients. Default: false.") @Nullable
        Boolean clients) {}

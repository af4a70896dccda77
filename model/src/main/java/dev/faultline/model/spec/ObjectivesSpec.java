package dev.faultline.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** {@code spec.objectives}. */
public record ObjectivesSpec(
        @JsonPropertyDescription("The most that the median latency may be, such as 10ms.") @Nullable
        String p50,

        @JsonPropertyDescription("The most that the 99th percentile of latency may be, such as 100ms.") @Nullable
        String p99,

        @JsonPropertyDescription("The longest that requests may wait with none confirmed, such as 5s.") @Nullable
        String longestStall,

        @JsonPropertyDescription("The longest that the recovery from any fault may take, such as 5s.") @Nullable
        String recovery,

        @JsonPropertyDescription("The most leader changes.") @Nullable
        Long leaderChanges,

        @JsonPropertyDescription("The fewest confirmations per second.") @Nullable
        Double throughput) {}

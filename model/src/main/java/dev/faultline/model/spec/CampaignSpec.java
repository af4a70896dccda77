package dev.faultline.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code spec} of a Campaign. */
public record CampaignSpec(
        @JsonPropertyDescription("The spec of an Experiment. Each combination needs a duration. Required.") @Nullable
        ExperimentSpec template,

        @JsonPropertyDescription("Maps paths in the template, or faults.NAME.FIELD, to lists of values. Every "
                + "combination runs. Default: none.")
        @Nullable
        Map<String, @Nullable Object> matrix,

        @JsonPropertyDescription("Settings that vary together, each a mapping of paths to values. Every case meets "
                + "every combination of the matrix. Default: none.")
        @Nullable
        List<Map<String, @Nullable Object>> cases,

        @JsonPropertyDescription("Runs of each combination. Repetition r has the seed + r. Default: 3.") @Nullable
        Long repetitions,

        @JsonPropertyDescription("Runs at a time. Those that share a node slow each other down. Default: 1.") @Nullable
        Long parallelism,

        @JsonPropertyDescription("Searches each repetition for the highest rate that meets these limits.") @Nullable
        Capacity capacity,

        @JsonPropertyDescription("True cuts off the runs that go on and starts no more; false resumes, and repeats "
                + "them. Only on Kubernetes. Default: false.")
        @Nullable
        Boolean suspend) {

    /** {@code spec.capacity}. */
    public record Capacity(
            @JsonPropertyDescription("The highest 99th percentile of latency, such as 100ms.") @Nullable
            String p99,

            @JsonPropertyDescription("The highest median latency, such as 10ms.") @Nullable
            String p50) {}
}

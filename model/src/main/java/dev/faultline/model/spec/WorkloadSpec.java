package dev.faultline.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code spec.workload}. */
public record WorkloadSpec(
        @JsonPropertyDescription("Open loop: requests per second. Default: 100. May change during the run.") @Nullable
        Double rate,

        @JsonPropertyDescription("Closed loop: requests in flight. Instead of rate.") @Nullable
        Long concurrency,

        @JsonPropertyDescription("The gaps between requests in an open loop: constant, uniform, normal or poisson. "
                + "Default: poisson.")
        @Nullable
        String arrivals,

        @JsonPropertyDescription("The size of a request's payload, up to 1048576. Default: 128.") @Nullable
        Long payloadBytes,

        @JsonPropertyDescription("The rate over time, in rising order of time. May change during the run.") @Nullable
        List<Stage> stages,

        @JsonPropertyDescription(
                "The most client identities, each with one request outstanding. Default: as many as it " + "takes.")
        @Nullable
        Long clients,

        @JsonPropertyDescription(
                "Processes or pods that share the load, up to 16. The first is the orchestrator. Default: 1.")
        @Nullable
        Long generators) {
    /** A change of the rate. */
    public record Stage(
            @JsonPropertyDescription("When the rate changes, from time zero, such as 30s.") @Nullable
            String at,

            @JsonPropertyDescription("Requests per second from then on; 0 pauses the load.") @Nullable
            Double rate) {}
}

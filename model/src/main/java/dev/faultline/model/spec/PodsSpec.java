package dev.faultline.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code spec.pods}.  */
public record PodsSpec(
        @JsonPropertyDescription("The image of the replicas and the orchestrator. Default: the chart's.") @Nullable
        String image,

        @JsonPropertyDescription("A replica container's requests and limits, as in a Pod.") @Nullable
        Resources resources,

        @JsonPropertyDescription("The labels of the nodes to run on, as in a Pod.") @Nullable
        Map<String, String> nodeSelector,

        @JsonPropertyDescription("The taints to tolerate, as in a Pod.") @Nullable
        List<Toleration> tolerations,

        @JsonPropertyDescription("Scheduling constraints, as in a Pod, but within its namespace.") @Nullable
        AffinitySpec affinity,

        @JsonPropertyDescription("The Secrets to pull the image with, as in a Pod.") @Nullable
        List<PullSecret> imagePullSecrets,

        @JsonPropertyDescription("Options for each replica's JVM, one an entry, such as -Xmx1g.") @Nullable
        List<String> jvmOptions) {

    /** {@code resources}. An amount is a number or a text. */
    public record Resources(
            @JsonPropertyDescription("What it is promised, such as {cpu: 500m, memory: 1Gi}.") @Nullable
            Map<String, @Nullable Object> requests,

            @JsonPropertyDescription("The most that it may use. CPU throttling is measured as latency.") @Nullable
            Map<String, @Nullable Object> limits) {}

    /** An entry of {@code tolerations}. */
    public record Toleration(
            @JsonPropertyDescription("The taint's key. Default: any.") @Nullable
            String key,

            @JsonPropertyDescription("Equal, or Exists for any value. Default: Equal.") @Nullable
            String operator,

            @JsonPropertyDescription("The taint's value.") @Nullable
            String value,

            @JsonPropertyDescription("The taint's effect. Default: any.") @Nullable
            String effect,

            @JsonPropertyDescription("How long to stay on a node with a NoExecute taint. Default: for good.") @Nullable
            Long tolerationSeconds) {}

    /** An entry of {@code imagePullSecrets}. */
    public record PullSecret(
            @JsonPropertyDescription("A Secret of this namespace. Required.") @Nullable
            String name) {}
}

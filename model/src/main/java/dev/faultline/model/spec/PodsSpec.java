package dev.faultline.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code spec.pods}. What mirrors a Kubernetes type is free-form. */
public record PodsSpec(
        @JsonPropertyDescription("The image of the replicas and the orchestrator. Default: the chart's.") @Nullable
        String image,

        @JsonPropertyDescription("A replica container's requests and limits, as in a Pod.") @Nullable
        Map<String, @Nullable Object> resources,

        @JsonPropertyDescription("The labels of the nodes to run on, as in a Pod.") @Nullable
        Map<String, String> nodeSelector,

        @JsonPropertyDescription("The taints to tolerate, as in a Pod.") @Nullable
        List<Map<String, @Nullable Object>> tolerations,

        @JsonPropertyDescription("Scheduling constraints, as in a Pod.") @Nullable
        Map<String, @Nullable Object> affinity,

        @JsonPropertyDescription("The Secrets to pull the image with, as in a Pod.") @Nullable
        List<Map<String, @Nullable Object>> imagePullSecrets,

        @JsonPropertyDescription("Options for each replica's JVM, one an entry, such as -Xmx1g.") @Nullable
        List<String> jvmOptions) {}

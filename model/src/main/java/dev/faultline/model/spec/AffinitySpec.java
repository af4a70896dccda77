package dev.faultline.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code spec.pods.affinity}: a Pod's, but within its own namespace. */
public record AffinitySpec(
        @JsonPropertyDescription("The nodes to run on.") @Nullable
        Nodes nodeAffinity,

        @JsonPropertyDescription("The pods to run near.") @Nullable
        Pods podAffinity,

        @JsonPropertyDescription("The pods to keep away from.") @Nullable
        Pods podAntiAffinity) {

    /** {@code nodeAffinity}. */
    public record Nodes(
            @JsonPropertyDescription("What a node must match.") @Nullable
            NodeTerms requiredDuringSchedulingIgnoredDuringExecution,

            @JsonPropertyDescription("What a node should match.") @Nullable
            List<NodePreference> preferredDuringSchedulingIgnoredDuringExecution) {}

    /** What a node must match. */
    public record NodeTerms(
            @JsonPropertyDescription("One of these must match. Required.") @Nullable
            List<NodeTerm> nodeSelectorTerms) {}

    /** What a node should match. */
    public record NodePreference(
            @JsonPropertyDescription("From 1 to 100. Required.") @Nullable
            Long weight,

            @JsonPropertyDescription("What the node should match. Required.") @Nullable
            NodeTerm preference) {}

    /** Selects nodes. */
    public record NodeTerm(
            @JsonPropertyDescription("Requirements on the node's labels.") @Nullable
            List<Requirement> matchExpressions,

            @JsonPropertyDescription("Requirements on the node's fields.") @Nullable
            List<Requirement> matchFields) {}

    /** {@code podAffinity} or {@code podAntiAffinity}. */
    public record Pods(
            @JsonPropertyDescription("Each of these must hold.") @Nullable
            List<PodTerm> requiredDuringSchedulingIgnoredDuringExecution,

            @JsonPropertyDescription("Each of these should hold.") @Nullable
            List<PodPreference> preferredDuringSchedulingIgnoredDuringExecution) {}

    /** A term that should hold. */
    public record PodPreference(
            @JsonPropertyDescription("From 1 to 100. Required.") @Nullable
            Long weight,

            @JsonPropertyDescription("What should hold. Required.") @Nullable
            PodTerm podAffinityTerm) {}

    /** The refused fields are here because a client that does not validate would have them dropped in silence. */
    public record PodTerm(
            @JsonPropertyDescription("Selects pods of this namespace.") @Nullable
            Selector labelSelector,

            @JsonPropertyDescription("The node label whose value says what is near. Required.") @Nullable
            String topologyKey,

            @JsonPropertyDescription("Labels in which those pods must equal this one.") @Nullable
            List<String> matchLabelKeys,

            @JsonPropertyDescription("Labels in which those pods must differ from this one.") @Nullable
            List<String> mismatchLabelKeys,

            @JsonPropertyDescription("Refused: a run does not reach other namespaces.") @Nullable
            List<String> namespaces,

            @JsonPropertyDescription("Refused: a run does not reach other namespaces.") @Nullable
            Map<String, @Nullable Object> namespaceSelector) {}

    /** Selects pods. */
    public record Selector(
            @JsonPropertyDescription("The labels that they have.") @Nullable
            Map<String, String> matchLabels,

            @JsonPropertyDescription("Requirements on their labels.") @Nullable
            List<Requirement> matchExpressions) {}

    /** On a label or a field. */
    public record Requirement(
            @JsonPropertyDescription("The label or the field. Required.") @Nullable
            String key,

            @JsonPropertyDescription("How it relates to the values. Required.") @Nullable
            String operator,

            @JsonPropertyDescription("What it is compared with.") @Nullable
            List<String> values) {}
}

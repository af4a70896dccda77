package dev.faultline.model.planning;

import dev.faultline.model.Names;
import dev.faultline.model.spec.AffinitySpec;
import dev.faultline.model.spec.PodsSpec;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Checks {@code spec.pods} on every backend, so that a file that runs locally also applies. */
public final class PodsPlanner {
    public static final String QUANTITY = "[+]?(\\d+[.]?\\d*|[.]\\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\\d+)?";
    public static final String IMAGE = "\\S+";
    public static final List<String> TOLERATION_OPERATORS = List.of("Equal", "Exists", "");
    public static final List<String> TAINT_EFFECTS = List.of("NoSchedule", "PreferNoSchedule", "NoExecute", "");
    public static final List<String> OPERATORS = List.of("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt");
    public static final int HEAVIEST_WEIGHT = 100;

    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
    private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
    private static final String AS_IN_A_POD = "write it as in a Pod";

    private PodsPlanner() {}

    public static void check(@Nullable PodsSpec spec) {
        given(Field.SPEC.in("pods"), spec, PodsPlanner::pods);
    }

    private static void pods(Field field, PodsSpec spec) {
        if (spec.image() != null && !spec.image().matches(IMAGE)) {
            throw field.in("image").refuse(Names.quote(spec.image()) + " is not an image", AS_IN_A_POD);
        }
        given(field.in("resources"), spec.resources(), (at, resources) -> {
            given(at.in("requests"), resources.requests(), PodsPlanner::quantities);
            given(at.in("limits"), resources.limits(), PodsPlanner::quantities);
        });
        each(field.in("tolerations"), spec.tolerations(), (at, toleration) -> {
            oneOf(at.in("operator"), toleration.operator(), TOLERATION_OPERATORS);
            oneOf(at.in("effect"), toleration.effect(), TAINT_EFFECTS);
        });
        each(
                field.in("imagePullSecrets"),
                spec.imagePullSecrets(),
                (at, secret) -> at.in("name").required(secret.name(), AS_IN_A_POD));
        given(field.in("affinity"), spec.affinity(), (at, affinity) -> {
            given(at.in("nodeAffinity"), affinity.nodeAffinity(), PodsPlanner::nodeAffinity);
            given(at.in("podAffinity"), affinity.podAffinity(), PodsPlanner::podAffinity);
            given(at.in("podAntiAffinity"), affinity.podAntiAffinity(), PodsPlanner::podAffinity);
        });
    }

    private static void quantities(Field field, Map<String, @Nullable Object> amounts) {
        amounts.forEach((name, amount) -> {
            Field entry = field.in(Names.shortened(name));
            if (!entry.text(amount).matches(QUANTITY)) {
                throw entry.refuse(
                        Names.quote(entry.text(amount)) + " is not a quantity", "write it like 500m, 2 or 1Gi");
            }
        });
    }

    private static void nodeAffinity(Field field, AffinitySpec.Nodes spec) {
        given(
                field.in(REQUIRED + ".nodeSelectorTerms"),
                spec.requiredDuringSchedulingIgnoredDuringExecution(),
                (at, required) ->
                        each(at, at.required(required.nodeSelectorTerms(), AS_IN_A_POD), PodsPlanner::nodeTerm));
        each(field.in(PREFERRED), spec.preferredDuringSchedulingIgnoredDuringExecution(), (at, preferred) -> {
            weight(at.in("weight"), preferred.weight());
            Field term = at.in("preference");
            nodeTerm(term, term.required(preferred.preference(), AS_IN_A_POD));
        });
    }

    private static void nodeTerm(Field field, AffinitySpec.NodeTerm spec) {
        each(field.in("matchExpressions"), spec.matchExpressions(), PodsPlanner::requirement);
        each(field.in("matchFields"), spec.matchFields(), PodsPlanner::requirement);
    }

    private static void podAffinity(Field field, AffinitySpec.Pods spec) {
        each(field.in(REQUIRED), spec.requiredDuringSchedulingIgnoredDuringExecution(), PodsPlanner::podTerm);
        each(field.in(PREFERRED), spec.preferredDuringSchedulingIgnoredDuringExecution(), (at, preferred) -> {
            weight(at.in("weight"), preferred.weight());
            Field term = at.in("podAffinityTerm");
            podTerm(term, term.required(preferred.podAffinityTerm(), AS_IN_A_POD));
        });
    }

    /** Such a term would tell where another namespace's pods run, and could keep them off a node. */
    private static void podTerm(Field field, AffinitySpec.PodTerm spec) {
        String cause = "a run does not reach other namespaces";
        field.in("namespaces").forbid(spec.namespaces(), cause, "remove it");
        field.in("namespaceSelector").forbid(spec.namespaceSelector(), cause, "remove it");
        field.in("topologyKey").required(spec.topologyKey(), "name a label, such as kubernetes.io/hostname");
        given(
                field.in("labelSelector.matchExpressions"),
                spec.labelSelector(),
                (at, selector) -> each(at, selector.matchExpressions(), PodsPlanner::requirement));
    }

    private static void requirement(Field field, AffinitySpec.Requirement spec) {
        field.in("key").required(spec.key(), AS_IN_A_POD);
        Field operator = field.in("operator");
        oneOf(operator, operator.required(spec.operator(), AS_IN_A_POD), OPERATORS);
    }

    private static void weight(Field field, @Nullable Long weight) {
        field.whole(field.required(weight, AS_IN_A_POD), 1, HEAVIEST_WEIGHT);
    }

    private static void oneOf(Field field, @Nullable String text, List<String> known) {
        if (text != null && !known.contains(text)) {
            throw Names.unknown(
                    field.path(),
                    "value",
                    text,
                    known.stream().filter(word -> !word.isEmpty()).toList());
        }
    }

    private static <T> void given(Field field, @Nullable T value, BiConsumer<Field, T> check) {
        if (value != null) {
            check.accept(field, value);
        }
    }

    private static <T> void each(Field field, @Nullable List<T> entries, BiConsumer<Field, T> check) {
        for (int i = 0; entries != null && i < entries.size(); i++) {
            check.accept(field.at(i), entries.get(i));
        }
    }
}

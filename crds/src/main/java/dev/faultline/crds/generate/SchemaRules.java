package dev.faultline.crds.generate;

import dev.faultline.crds.Problem;
import dev.faultline.model.planning.Limits;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the API server refuses at once. The planner judges the rest as the run starts, and status reports it. */
final class SchemaRules {
    private static final Set<String> LIVE =
            Set.of("workload.rate", "workload.stages", "faultSchedule", "duration", "stop");
    private static final List<String> FAULT_KINDS = List.of(
            "omission", "network", "partition", "crash", "pause", "slow", "disk", "clock", "byzantine", "memory");
    private static final String UNSUPPORTED = "Not supported in this version.";
    private static final String MENDABLE = Stream.of(Problem.values())
            .filter(Problem::mendedInSpec)
            .map(problem -> "'" + problem + "'")
            .collect(Collectors.joining(
                    ", ",
                    "oldSelf.?status.?phase.orValue('') == 'Pending' && oldSelf.status.?problem.orValue('') in [",
                    "]"));
    private static final String NUMBER = "[0-9]*[.]?[0-9]+";
    private static final String DURATION = "(" + NUMBER + "(ns|us|µs|μs|ms|s|m|h))+";
    private static final String DURATION_EXAMPLE = "5ms or 20s";
    private static final List<Unit> UNITS = List.of(
            new Unit(DURATION, DURATION_EXAMPLE, Set.of("warmup", "duration", "drain", "every", "until")),
            new Unit(DURATION, DURATION_EXAMPLE, Set.of("latency", "extraLatency", "jitter", "delay")),
            new Unit(DURATION, DURATION_EXAMPLE, Set.of("p50", "p99", "longestStall", "recovery")),
            new Unit("(start|" + DURATION + ")", DURATION_EXAMPLE, Set.of("at")),
            new Unit(NUMBER + "%", "5%", Set.of("loss", "probability", "duplicate", "corrupt", "reorder")),
            new Unit("(?i)" + NUMBER + "[kmgt]?bit", "100mbit", Set.of("bandwidth")));

    private SchemaRules() {}

    static void refineExperiment(Field resource) {
        resource.schema().setDescription("One run of a replication algorithm under load and faults.");
        Field spec = resource.require("spec");
        refineExperimentSpec(spec);
        frozenPaths(spec).forEach(path -> freeze(resource, "spec." + path, MENDABLE));
        keyConditions(resource);
    }

    static void refineCheck(Field resource) {
        resource.schema().setDescription("A search of simulated runs for performance bugs.");
        Field spec = resource.require("spec");
        refineExperimentSpec(spec.require("template"));
        spec.get("bounds").children().forEach(bound -> demand(bound, DURATION, DURATION_EXAMPLE));
        freeze(resource, "spec", MENDABLE);
        keyConditions(resource);
    }

    static void refineCampaign(Field resource) {
        resource.schema().setDescription("An Experiment for every combination of some values, with repetitions.");
        Field spec = resource.require("spec");
        Field template = spec.require("template");
        refineExperimentSpec(template);
        // The matrix may name the algorithm.
        template.schema().setRequired(List.of());
        template.get("algorithm").schema().setRequired(List.of());
        keepFreeForm(spec);
        demandUnits(spec.get("capacity"));
        spec.get("cases").schema().setMaxItems((long) Limits.CAMPAIGN_RUNS);
        spec.children()
                .filter(field -> !field.name().equals("suspend"))
                .forEach(field -> freeze(resource, "spec." + field.name(), "!oldSelf.?status.?snapshot.hasValue()"));
        keyConditions(resource);
    }

    private static void refineExperimentSpec(Field spec) {
        spec.require("algorithm").require("name");
        spec.get("workload").get("stages").schema().setMaxItems((long) Limits.STAGES);
        // One for each pair. Without a bound, the server refuses the rules on their fields as too costly.
        spec.get("network")
                .get("regions")
                .get("links")
                .schema()
                .setMaxItems(Limits.REGIONS * (Limits.REGIONS + 1L) / 2);
        keepFreeForm(spec);
        refuseUnsupported(spec);
        demandUnits(spec);
    }

    private static void keyConditions(Field resource) {
        JSONSchemaProps conditions = resource.get("status").get("conditions").schema();
        conditions.setXKubernetesListType("map");
        conditions.setXKubernetesListMapKeys(List.of("type"));
        resource.get("status").get("conditions").entry().require("type");
    }

    static void refineSchedule(Field resource) {
        resource.schema().setDescription("Faults for the experiments that name it. An edit reaches them as they run.");
        Field faults = resource.get("spec").get("faults");
        faults.schema().setMaxItems((long) Limits.FAULTS);
        Field fault = faults.entry();
        fault.require("name");
        refuseUnsupported(fault);
        fault.check(
                FAULT_KINDS.stream()
                        .map(kind -> "(has(self." + kind + ") ? 1 : 0)")
                        .collect(Collectors.joining(" + ", "", " == 1")),
                "give exactly one kind, such as omission, network, partition or crash; write one without fields as"
                        + " crash: {}");
        demandUnits(fault);
        admitAnyType(fault.get("memory"));
    }

    /** The generator takes an Object for a mapping, but a symbol may be a list, and a value any kind of number. */
    private static void admitAnyType(Field parent) {
        parent.children()
                .map(Field::schema)
                .filter(schema -> "object".equals(schema.getType()))
                .forEach(schema -> {
                    schema.setType(null);
                    schema.setXKubernetesPreserveUnknownFields(true);
                });
    }

    /** Every field is frozen unless it is known to be live, so that a new one is safe by default. */
    private static Stream<String> frozenPaths(Field spec) {
        return spec.children()
                .flatMap(field -> switch (field.name()) {
                    case "workload" -> field.children().map(child -> "workload." + child.name());
                    case "network" -> Stream.of("network.engine");
                    default -> Stream.of(field.name());
                })
                .filter(path -> !LIVE.contains(path));
    }

    /** Compares plain values: the server estimates the cost of comparing optional ones as unbounded. */
    private static void freeze(Field resource, String path, String unless) {
        String given = ".?" + path.replace(".", ".?") + ".hasValue()";
        String same = "self%1$s ? oldSelf%1$s && self.%2$s == oldSelf.%2$s : !oldSelf%1$s".formatted(given, path);
        resource.check("(" + same + ") || " + unless, "cannot change in a run; delete the resource and create it again")
                .setFieldPath("." + path);
    }

    /** The generator takes a Map of Object for a map of empty objects, whose content the server would prune. */
    private static void keepFreeForm(Field root) {
        root.tree().map(Field::schema).forEach(schema -> {
            var values = schema.getAdditionalProperties();
            if (values != null && "object".equals(values.getSchema().getType())) {
                schema.setAdditionalProperties(null);
                schema.setXKubernetesPreserveUnknownFields(true);
            }
        });
    }

    /** Such a field stays in the schema: a client that does not validate strictly would have it pruned in silence. */
    private static void refuseUnsupported(Field root) {
        root.tree()
                .filter(field -> UNSUPPORTED.equals(field.schema().getDescription()))
                .forEach(field -> {
                    if ("object".equals(field.schema().getType())) {
                        field.schema().setXKubernetesPreserveUnknownFields(true);
                    }
                    field.check("false", field.name() + " is not supported in this version; remove it");
                });
    }

    private static void demandUnits(Field root) {
        for (Unit unit : UNITS) {
            root.tree()
                    .filter(field -> unit.fields().contains(field.name()))
                    .forEach(field -> demand(field, unit.pattern(), unit.example()));
        }
    }

    /** A bare integer gets past the type, so that the rule can tell its author how to write it. */
    private static void demand(Field field, String pattern, String example) {
        field.schema().setType(null);
        field.schema().setXKubernetesIntOrString(true);
        field.schema().setPattern("^" + pattern + "$");
        field.check("type(self) in [string]", "a number needs its unit; write it like " + example);
    }

    private record Unit(String pattern, String example, Set<String> fields) {}
}

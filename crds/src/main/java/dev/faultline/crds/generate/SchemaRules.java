package dev.faultline.crds.generate;

import dev.faultline.crds.Problem;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.planning.Limits;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the API server refuses at once. The planner judges the rest as the run starts, and status reports it. */
final class SchemaRules {
    private static final Set<String> LIVE =
            Set.of("workload.rate", "workload.stages", "faultSchedule", "duration", "stop");
    private static final String MENDABLE = Stream.of(Problem.values())
            .filter(Problem::mendedInSpec)
            .map(problem -> "'" + problem + "'")
            .collect(Collectors.joining(
                    ", ",
                    "oldSelf.?status.?phase.orValue('') == 'Pending' && oldSelf.status.?problem.orValue('') in [",
                    "]"));

    private SchemaRules() {}

    static void refineExperiment(Field resource) {
        resource.describe("One run of a replication algorithm under load and faults.");
        Field spec = resource.require("spec").describe("What runs, and under what load.");
        refineExperimentSpec(spec);
        frozenPaths(spec).forEach(path -> freeze(resource, "spec." + path, MENDABLE));
        refineStatus(resource);
    }

    static void refineCheck(Field resource) {
        resource.describe("A search of simulated runs for performance bugs.");
        Field spec = resource.require("spec").describe("What to search, and how far.");
        refineExperimentSpec(spec.require("template"));
        refineSearch(spec);
        freeze(resource, "spec", MENDABLE);
        refineStatus(resource);
    }

    private static void refineSearch(Field spec) {
        Field template = spec.get("template");
        template.checkAt("objectives", "!has(self.objectives)", "a check judges only its metric; use spec.bounds");
        template.checkAt("stop", "!has(self.stop) || !self.stop", "would leave nothing to measure; remove it");
        template.get("network").get("engine").check("self != 'netem'", "netem cannot run in the simulator; use auto");
        spec.get("metric")
                .oneOf(Stream.of(CheckPlan.Metric.values()).map(String::valueOf).toList());
        spec.get("trainingRuns").within(Limits.FEWEST_TRAINING_RUNS, Limits.TRAINING_RUNS);
        spec.get("runs").within(1, Limits.CHECK_RUNS);
        spec.get("maxSteps").within(1, Integer.MAX_VALUE);
        spec.get("explain").within(1, Limits.EXPLAINED);
        spec.get("workers").within(1, Limits.PARALLELISM);
        Field bounds = spec.get("bounds");
        UnitRules.refine(bounds);
        UnitRules.aboveZero(bounds.get("max"));
        bounds.checkAt(
                "min",
                "!has(self.min) || !has(self.max) || duration(self.min) < duration(self.max)",
                "is not below max");
        Field faults = spec.get("faults");
        faults.get("kinds").entry().oneOf(CheckPlan.Kind.class);
        faults.get("quorum").oneOf(CheckPlan.Quorum.class);
        faults.checkAt(
                "quorum",
                "!has(self.quorum) || self.quorum != 'star' || has(self.kinds) && 'partition' in self.kinds",
                "only a partition makes a star; add partition to kinds");
    }

    static void refineCampaign(Field resource) {
        resource.describe("An Experiment for every combination of some values, with repetitions.");
        Field spec = resource.require("spec").describe("What to run, and what to vary.");
        Field template = spec.require("template");
        refineExperimentSpec(template);
        // The matrix may complete these, or remove what clashes in them.
        for (Field part : List.of(
                template,
                template.get("algorithm"),
                template.get("workload"),
                template.get("network").get("regions"))) {
            part.schema().setRequired(List.of());
            part.schema().setXKubernetesValidations(List.of());
        }
        keepFreeForm(spec);
        UnitRules.refine(spec.get("capacity"));
        spec.get("capacity").check("has(self.p99) || has(self.p50)", "has no limit; give one, as in {p99: 100ms}");
        spec.get("cases").entries(1, Limits.CAMPAIGN_RUNS);
        spec.get("repetitions").within(1, Limits.CAMPAIGN_RUNS);
        spec.get("parallelism").within(1, Limits.PARALLELISM);
        spec.children()
                .filter(field -> !field.name().equals("suspend"))
                .forEach(field -> freeze(resource, "spec." + field.name(), "!oldSelf.?status.?snapshot.hasValue()"));
        refineStatus(resource);
    }

    static void refineSchedule(Field resource) {
        resource.describe("Faults for the experiments that name it. An edit reaches them as they run.");
        resource.get("status").describe("Always empty: each Experiment reports what became of the faults.");
        FaultRules.refine(resource.get("spec")
                .describe("What goes wrong, and when.")
                .get("faults")
                .entries(0, Limits.FAULTS)
                .entry());
    }

    private static void refineExperimentSpec(Field spec) {
        ExperimentRules.refine(spec);
        keepFreeForm(spec);
    }

    private static void refineStatus(Field resource) {
        Field conditions = resource.get("status")
                .describe("What the operator has seen of it.")
                .get("conditions");
        conditions.schema().setXKubernetesListType("map");
        conditions.schema().setXKubernetesListMapKeys(List.of("type"));
        Field condition = conditions.entry();
        condition.require("type").describe("The condition's name.");
        condition.get("status").describe("True, False or Unknown.");
        condition.get("reason").describe("Why, in one word.");
        condition.get("message").describe("Why, and what to do about a problem.");
        condition.get("observedGeneration").describe("The generation of the spec that it describes.");
        condition.get("lastTransitionTime").describe("When status last changed.");
    }

    /** Every field is frozen unless it is known to be live, so that a new one is safe by default. */
    private static Stream<String> frozenPaths(Field spec) {
        return spec.children()
                .flatMap(field -> switch (field.name()) {
                    case "workload" -> field.children().map(child -> "workload." + child.name());
                    case "network" -> Stream.of("network.engine", "network.regions.names", "network.regions.placement");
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
}

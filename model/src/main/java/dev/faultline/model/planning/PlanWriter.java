package dev.faultline.model.planning;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.model.Names;
import dev.faultline.model.Quantities;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.Link;
import dev.faultline.model.plan.LinkChange;
import dev.faultline.model.plan.Network;
import dev.faultline.model.plan.Objective;
import dev.faultline.model.plan.Regions;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.plan.Workload;
import dev.faultline.model.spec.PodsSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Tag;

/** Writes a plan as resources with every default spelled out. Planning them gives the same plan. */
public final class PlanWriter {
    public static final String API_VERSION = "faultline.dev/v1alpha1";

    private PlanWriter() {}

    /** The Experiment and, if it has faults, a FaultSchedule of the same name. */
    public static String yaml(RunPlan plan) {
        return yaml(plan, null);
    }

    public static String yaml(RunPlan plan, @Nullable PodsSpec pods) {
        String name = plan.experiment().name();
        Map<String, Object> spec = spec(plan.experiment());
        if (plan.hasMemoryFault()) {
            // A local run starts its injector when an edit first needs it.
            spec.put("vmi", Map.of("enabled", true));
        }
        if (pods != null) {
            spec.put("pods", spec(pods));
        }
        var resources = new ArrayList<>(List.of(resource("Experiment", name, spec)));
        if (!plan.faults().isEmpty()) {
            spec.put("faultSchedule", name);
            resources.add(resource("FaultSchedule", name, spec(plan.faults())));
        }
        var options = new DumperOptions();
        options.setSplitLines(false);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        options.setDereferenceAliases(true);
        var yaml = new Yaml(options);
        // A text that a resolver claims is written in quotes.
        yaml.addImplicitResolver(Tag.BOOL, Names.NOT_TEXT_IN_YAML, null);
        return yaml.dumpAll(resources.iterator());
    }

    public static Map<String, Object> resource(String kind, String name, Object spec) {
        return new Entries()
                .put("apiVersion", API_VERSION)
                .put("kind", kind)
                .put("metadata", Map.of("name", name))
                .put("spec", spec)
                .map();
    }

    /** An Experiment's {@code spec} without {@code faultSchedule}, in a new map. */
    public static Map<String, Object> spec(ExperimentPlan plan) {
        Network network = plan.network();
        Map<String, Object> spec = new Entries()
                .put("algorithm", plugin(plan.algorithm()))
                .put("replicas", plan.replicas())
                .put("tolerate", plan.tolerate())
                .put("application", plugin(plan.application()))
                .put("workload", workload(plan.workload()))
                .put(
                        "network",
                        link(network.replicas())
                                .put("clients", link(network.clients()))
                                .put("regions", regions(network.regions()))
                                .put("engine", network.engine()))
                .put("storage", new Entries().put("sync", plan.syncStorage()))
                .put("vmi", new Entries().put("enabled", plan.vmi()))
                .put("warmup", plan.warmup())
                .put("duration", plan.duration())
                .put("drain", plan.drain())
                .put("stop", plan.stop())
                .put("seed", plan.seed())
                .put("objectives", objectives(plan.objectives()))
                .map();
        plan.costs().ifPresent(path -> spec.put("simulation", Map.of("costs", path)));
        if (plan.hasGoal()) {
            List.of("application", "workload", "warmup", "objectives").forEach(spec::remove);
        }
        return spec;
    }

    /** A PerformanceCheck's {@code spec}, around that of its template. */
    public static Map<String, Object> spec(CheckPlan plan, Map<String, Object> template) {
        List<String> kinds = plan.kinds().stream().map(Names::spelling).toList();
        return new Entries()
                .put("template", template)
                .put("metric", plan.metric().toString())
                .put("trainingRuns", plan.trainingRuns())
                .put("runs", plan.runs())
                .put("maxSteps", plan.maxSteps())
                .put("bounds", new Entries().put("min", plan.min()).put("max", plan.max()))
                .put("faults", new Entries().put("kinds", kinds).put("quorum", plan.quorum()))
                .put("explain", plan.explain())
                .put("workers", plan.workers())
                .map();
    }

    /** An entry of a FaultSchedule. */
    public static String line(Fault fault) {
        var options = new DumperOptions();
        options.setSplitLines(false);
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.FLOW);
        options.setDereferenceAliases(true);
        return new Yaml(options).dump(FaultWriter.fault(fault)).strip();
    }

    public static Map<?, ?> spec(PodsSpec pods) {
        return new ObjectMapper()
                .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
                .convertValue(pods, Map.class);
    }

    /** A FaultSchedule's {@code spec}. */
    public static Map<String, Object> spec(List<Fault> faults) {
        return Map.of("faults", faults.stream().map(FaultWriter::fault).toList());
    }

    /** A parameter's value as users write it: numbers and booleans without quotes. */
    public static Object unquoted(String value) {
        if (value.matches("0|-?[1-9]\\d{0,17}")) {
            return Long.valueOf(value);
        }
        return value.matches("true|false") ? Boolean.valueOf(value) : value;
    }

    private static Entries plugin(ExperimentPlan.Plugin plugin) {
        var parameters = new Entries();
        plugin.parameters().forEach((name, value) -> parameters.put(name, unquoted(value)));
        return new Entries().put("name", plugin.name()).put("parameters", parameters);
    }

    private static Entries workload(Workload workload) {
        Entries pacing = switch (workload.pacing()) {
            case Workload.ClosedLoop closed -> new Entries().put("concurrency", closed.concurrency());
            case Workload.OpenLoop open ->
                new Entries()
                        .put("rate", open.rate())
                        .put("arrivals", open.arrivals())
                        .put(
                                "stages",
                                open.stages().stream().map(PlanWriter::stage).toList());
        };
        return pacing.put("payloadBytes", workload.payloadBytes())
                .put("clients", workload.clients())
                .put("generators", workload.generators());
    }

    private static Map<String, Object> stage(Workload.Stage stage) {
        return new Entries().put("at", stage.at()).put("rate", stage.rate()).map();
    }

    static Entries regions(Regions regions) {
        return new Entries()
                .put("names", regions.names())
                .put("links", regions.routes().stream().map(PlanWriter::route).toList())
                .put(
                        "placement",
                        new Entries().put("replicas", regions.replicas()).put("clients", regions.clients()));
    }

    private static Map<String, Object> route(Regions.Route route) {
        Map<String, Object> entry = new Entries()
                .put("between", List.of(route.one(), route.other()))
                .map();
        entry.putAll(link(route.change()).map());
        return entry;
    }

    private static Entries link(Link link) {
        return link(LinkChange.to(link));
    }

    static Entries link(LinkChange link) {
        return new Entries()
                .put("latency", link.latency())
                .put("jitter", link.jitter())
                .put("distribution", link.distribution())
                .put("loss", link.loss().map(Quantities::formatShare))
                .put("bandwidth", link.bitsPerSecond().map(Quantities::formatBandwidth))
                .put("duplicate", link.duplicate().map(Quantities::formatShare))
                .put("corrupt", link.corrupt().map(Quantities::formatShare))
                .put("reorder", link.reorder().map(Quantities::formatShare));
    }

    private static Entries objectives(List<Objective> objectives) {
        var entries = new Entries();
        for (Objective objective : objectives) {
            switch (objective) {
                case Objective.P50(Duration limit) -> entries.put("p50", limit);
                case Objective.P99(Duration limit) -> entries.put("p99", limit);
                case Objective.LongestStall(Duration limit) -> entries.put("longestStall", limit);
                case Objective.Recovery(Duration limit) -> entries.put("recovery", limit);
                case Objective.LeaderChanges(int limit) -> entries.put("leaderChanges", limit);
                case Objective.Throughput(double floor) -> entries.put("throughput", floor);
            }
        }
        return entries;
    }
}

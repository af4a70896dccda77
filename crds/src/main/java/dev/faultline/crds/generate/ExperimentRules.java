package dev.faultline.crds.generate;

import dev.faultline.model.Names;
import dev.faultline.model.plan.Link;
import dev.faultline.model.plan.Network;
import dev.faultline.model.plan.Workload;
import dev.faultline.model.planning.Limits;
import dev.faultline.model.planning.PodsPlanner;
import java.util.List;
import java.util.stream.Stream;

/** The rules of an Experiment's spec, wherever it stands. */
final class ExperimentRules {
    static final String REGION = "\\p{L}[\\p{L}\\d._-]{0,62}";

    private static final int LONGEST_REGION = 63;

    private ExperimentRules() {}

    static void refine(Field spec) {
        spec.require("algorithm").require("name");
        spec.get("replicas").within(1, Limits.REPLICAS);
        spec.get("tolerate").within(0, Limits.REPLICAS - 1);
        spec.get("faultSchedule")
                .matching("a name of lower-case letters, digits, dashes and dots", Names.RESOURCE_NAME)
                .longest(Names.LONGEST_RESOURCE_NAME);
        spec.get("objectives").get("leaderChanges").within(0, Integer.MAX_VALUE);
        spec.get("objectives").get("throughput").within(0, Limits.HIGHEST_RATE);
        UnitRules.refine(spec);
        UnitRules.aboveZero(spec.get("duration"));
        workload(spec.get("workload"));
        network(spec.get("network"));
        pods(spec.get("pods"));
    }

    private static void workload(Field workload) {
        Field stage = workload.get("stages").entries(0, Limits.STAGES).entry();
        stage.require("at");
        for (Field rate : List.of(workload.get("rate"), stage.require("rate"))) {
            rate.within(0, Limits.HIGHEST_RATE)
                    .check("self == 0.0 || self >= " + Limits.LOWEST_RATE, "give at least " + Limits.LOWEST_RATE);
        }
        workload.checkAt(
                "rate",
                "!has(self.rate) || self.rate > 0.0 || has(self.stages) && size(self.stages) > 0",
                "0 offers no load; give a rate above 0, or use stages to pause the load");
        workload.get("arrivals").oneOf(Workload.Arrivals.class);
        workload.get("payloadBytes").within(0, Limits.PAYLOAD_BYTES);
        workload.get("concurrency").within(1, Limits.CLIENTS);
        workload.get("clients").within(1, Limits.CLIENTS);
        workload.get("generators").within(1, Limits.GENERATORS);
        Stream.of("concurrency", "clients")
                .forEach(few -> workload.checkAt(
                        "generators",
                        "!has(self.generators) || !has(self.%1$s) || self.generators <= self.%1$s".formatted(few),
                        "is more than " + few + ", and each generator needs a client"));
        Stream.of("rate", "arrivals", "stages")
                .forEach(open -> workload.checkAt(
                        open,
                        "!has(self.concurrency) || !has(self." + open + ")",
                        "belongs to an open loop, and concurrency asks for a closed one; remove one of them"));
        workload.checkAt(
                "clients",
                "!has(self.clients) || !has(self.concurrency) || self.clients >= self.concurrency",
                "too few to keep that many requests in flight; raise clients, or lower concurrency");
    }

    private static void network(Field network) {
        network.get("engine").oneOf(Network.Engine.class);
        network.named("distribution").forEach(field -> field.oneOf(Link.Distribution.class));
        Field regions = network.get("regions");
        Field names = regions.require("names").entries(1, Limits.REGIONS);
        names.entry()
                .matching("a word that begins with a letter, such as eu-west", REGION)
                .longest(LONGEST_REGION)
                .check("!self.matches('^(leader|follower|(?i:true|false))$')", "this word cannot name a region");
        Field links = regions.get("links").entries(0, Limits.REGIONS * (Limits.REGIONS + 1) / 2);
        links.entry().require("between").entries(2, 2).entry().longest(LONGEST_REGION);
        links.check(
                "self.all(a, self.exists_one(b, a.between.all(end, end in b.between) && b.between[0] in a.between && b.between[1] in a.between))",
                "a pair is listed twice; keep one entry, which holds in both directions");
        regions.checkAt(
                "links",
                "!has(self.links) || self.links.all(link, link.between.all(end, end in self.names))",
                "names a region that is not in names");
        regions.checkAt(
                "links",
                "self.names.all(a, self.names.all(b, a == b || has(self.links) && self.links.exists(link, a in link.between && b in link.between)))",
                "needs an entry for each pair of regions, such as {between: [eu, us], latency: 40ms}");
        Field placement = regions.get("placement");
        placement.get("replicas").entries(1, Limits.REPLICAS);
        placement.get("clients").entries(1, Limits.REGIONS);
        placement.children().forEach(placed -> {
            placed.entry().longest(LONGEST_REGION);
            regions.checkAt(
                    "placement." + placed.name(),
                    "!has(self.placement) || !has(self.placement.%1$s) || self.placement.%1$s.all(region, region in self.names)"
                            .formatted(placed.name()),
                    "names a region that is not in names");
        });
        Stream.of(names, placement.get("clients"))
                .forEach(list -> list.check("self.all(a, self.exists_one(b, a == b))", "a region is listed twice"));
    }

    private static void pods(Field pods) {
        pods.get("image").matching("the name of an image, with no space", PodsPlanner.IMAGE);
        // Not int-or-string, which would refuse cpu: 0.5.
        pods.get("resources")
                .children()
                .forEach(amounts -> amounts.value()
                        .anyType()
                        .matching("a quantity such as 2, 500m, 512Mi or 1G", PodsPlanner.QUANTITY)
                        .schema()
                        .setMinimum(0.0));
        pods.get("imagePullSecrets").entry().require("name");
        pods.get("tolerations").entry().get("operator").oneOf(PodsPlanner.TOLERATION_OPERATORS);
        pods.get("tolerations").entry().get("effect").oneOf(PodsPlanner.TAINT_EFFECTS);
        Field affinity = pods.get("affinity");
        Stream.of("nodeSelectorTerms", "weight", "preference", "podAffinityTerm", "topologyKey", "key", "operator")
                .forEach(name ->
                        affinity.tree().filter(parent -> parent.has(name)).forEach(parent -> parent.require(name)));
        affinity.named("weight").forEach(weight -> weight.within(1, PodsPlanner.HEAVIEST_WEIGHT));
        affinity.named("operator").forEach(operator -> operator.oneOf(PodsPlanner.OPERATORS));
        Stream.of("namespaces", "namespaceSelector")
                .flatMap(affinity::named)
                .forEach(field -> field.check("false", "a run does not reach other namespaces; remove it"));
    }
}

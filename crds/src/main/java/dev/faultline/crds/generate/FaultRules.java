package dev.faultline.crds.generate;

import dev.faultline.model.Quantities;
import dev.faultline.model.plan.Effect;
import dev.faultline.model.plan.Link;
import dev.faultline.model.planning.Limits;
import dev.faultline.model.spec.LinkFields;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaPropsBuilder;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules of one fault. The server multiplies their cost by the most faults, so none may go through a list. */
final class FaultRules {
    private static final List<String> KINDS = List.of(
            "omission", "network", "partition", "crash", "pause", "slow", "disk", "clock", "byzantine", "memory");

    private FaultRules() {}

    static void refine(Field fault) {
        fault.require("name")
                .matching("a name on one line", "\\P{Cc}*[^\\p{Cc} ]\\P{Cc}*")
                .longest(Limits.FAULT_NAME_LENGTH);
        fault.check(
                given(KINDS.stream()) + " == 1",
                "give exactly one kind, such as omission, network, partition or crash; write one without fields as"
                        + " crash: {}");
        UnitRules.refine(fault);
        times(fault);
        target(fault.get("target"));
        omission(fault.get("omission"));
        network(fault.get("network"));
        partition(fault.get("partition"));
        fault.checkAt("target", "!has(self.partition) || !has(self.target)", "a partition takes no target");
        ailments(fault);
        memory(fault.get("memory"));
    }

    private static void times(Field fault) {
        UnitRules.admitStart(fault.get("at"));
        UnitRules.aboveZero(fault.get("duration"));
        String shortest = Quantities.formatDuration(Limits.SHORTEST_PERIOD);
        fault.get("every")
                .check(
                        "type(self) in [int] || duration(self) >= duration('" + shortest + "')",
                        "give at least " + shortest);
        fault.checkAt(
                "every",
                "!has(self.every) || (has(self.duration) ? duration(self.duration) < duration(self.every) : has(self.memory))",
                "the fault would still be on when it repeats; give it a shorter duration");
        fault.checkAt(
                "until", "!has(self.until) || has(self.every)", "only ends a repetition; add every, or use duration");
        fault.checkAt(
                "until",
                "!has(self.until) || !has(self.at) || self.at == 'start' || duration(self.until) > duration(self.at)",
                "is not after at");
    }

    private static void target(Field target) {
        target.get("replicas").notEmpty().entry().within(0, Limits.REPLICAS - 1);
        target.get("role").oneOf(List.of("leader", "follower"));
        target.get("count").within(1, Limits.REPLICAS).matching("a number above 0, or f", "(f|0*[1-9]\\d*)");
        target.check(
                given(Stream.of("replicas", "region")) + " + (has(self.role) || has(self.count) ? 1 : 0) <= 1",
                "give replicas, or region, or role and count");
        target.checkAt(
                "count",
                "!has(self.role) || self.role != 'leader' || !has(self.count) || type(self.count) in [string] || self.count == 1",
                "there is only one leader");
    }

    private static void omission(Field omission) {
        omission.get("direction").oneOf(Effect.Direction.class);
        omission.get("messages").notEmpty();
        omission.get("burst").within(1, Limits.BURST);
        omission.checkAt(
                "burst",
                "!has(self.burst) || has(self.probability)",
                "has no effect while every message is dropped; add a probability");
    }

    private static void network(Field network) {
        network.get("distribution").oneOf(Link.Distribution.class);
        network.get("direction").oneOf(Effect.Direction.class);
        peers(network.get("peers"));
        Stream<String> links =
                Stream.of(LinkFields.class.getMethods()).map(Method::getName).sorted();
        network.check(
                given(Stream.concat(links, Stream.of("extraLatency"))) + " > 0",
                "changes nothing; set latency, extraLatency, jitter, distribution, loss or bandwidth");
    }

    private static void partition(Field partition) {
        partition.get("groups").schema().setMinItems(2L);
        peers(partition.get("groups").entry());
        peers(partition.get("links").notEmpty().entry()).entries(2, 2);
        partition.check("has(self.groups) != has(self.links)", "give either groups or links");
        partition.checkAt("oneWay", "has(self.links) || !has(self.oneWay) || !self.oneWay", "applies to links only");
    }

    private static Field peers(Field list) {
        list.notEmpty()
                .entry()
                .within(0, Limits.REPLICAS - 1)
                .matching("the number of a replica, or a region", "(\\d+|" + ExperimentRules.REGION + ")");
        return list;
    }

    private static void ailments(Field fault) {
        Field slow = fault.get("slow");
        slow.get("factor").within(1, Limits.SLOWDOWN);
        slow.check("has(self.factor) != has(self.delay)", "give either factor or delay");
        fault.get("disk").require("latency");
        Field clock = fault.get("clock");
        // The server rounds a minimum down when the value is an integer, and would let 0 pass.
        clock.get("rate").within(1 / Limits.CLOCK_RATE, Limits.CLOCK_RATE).check("self > 0.0", "must be above zero");
        clock.check("has(self.offset) || has(self.rate)", "changes nothing; add offset: 500ms or rate: 2");
        Field byzantine = fault.get("byzantine");
        byzantine.require("behavior").oneOf(Effect.Behavior.class);
        UnitRules.aboveZero(byzantine.get("delay"));
        byzantine.checkAt(
                "delay", "!has(self.delay) || self.behavior == 'delay'", "applies to the behavior delay only");
    }

    /** The generator takes an Object for a mapping, but a symbol may be a list, and a value any kind of number. */
    private static void memory(Field memory) {
        Stream.of("symbol", "value", "min", "max").map(memory::get).forEach(Field::anyType);
        memory.require("symbol").longest(Limits.SYMBOL_LENGTH).notEmpty();
        memory.get("flipBit")
                .intOrString()
                .within(0, 999_999_999)
                .matching("the number of a bit, or random", "(random|\\d{1,9})");
        memory.get("bytes").within(1, Integer.MAX_VALUE);
        memory.get("offset").within(0, Integer.MAX_VALUE);
        // A rule cannot see a field of any type.
        memory.schema().setAllOf(List.of(exactlyOne("value", "min", "flipBit"), exactlyOne("value", "max", "flipBit")));
    }

    private static JSONSchemaProps exactlyOne(String... fields) {
        return new JSONSchemaPropsBuilder()
                .withOneOf(Stream.of(fields)
                        .map(field ->
                                new JSONSchemaPropsBuilder().withRequired(field).build())
                        .toList())
                .build();
    }

    /** An expression for how many of the fields are given. */
    private static String given(Stream<String> fields) {
        return fields.map(field -> "(has(self." + field + ") ? 1 : 0)").collect(Collectors.joining(" + "));
    }
}

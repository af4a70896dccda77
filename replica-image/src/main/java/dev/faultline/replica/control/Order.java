package dev.faultline.replica.control;

import dev.faultline.api.Bytes;
import dev.faultline.core.Conditions;
import dev.faultline.core.codec.Codec;
import dev.faultline.core.memory.Shot;
import dev.faultline.core.memory.SymbolMap;
import dev.faultline.model.plan.ExperimentPlan;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** From the orchestrator to a supervisor, and from there to its replica. Hearing one twice does no harm. */
public sealed interface Order {
    Codec<Order> CODEC = Codec.light(Order.class, Set.of());

    /** The first order on every connection. */
    record Assign(ExperimentPlan plan) implements Order {}

    /** Where these replicas listen now. */
    record Peers(Map<Integer, Address> addresses) implements Order {}

    record Apply(Conditions conditions) implements Order {}

    /** For an injector, which alone takes it. Unlike the others, it is never sent twice. */
    record Inject(Shot shot, SymbolMap symbols) implements Order {}

    /** For a netem container: all of its pod's outgoing links, in place of the earlier ones. */
    record Shape(long serial, List<Lane> lanes) implements Order {}

    /** For a load generator: an encoded directive of its run. */
    record Direct(Bytes directive) implements Order {}

    /** Asks for the last evidence, and then for {@link Report.Finished}. */
    record Finish() implements Order {}

    /** The supervisor ends its replica for good, sends what is left to send, and hangs up. */
    record Dismiss() implements Order {}
}

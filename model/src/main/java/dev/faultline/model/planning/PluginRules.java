package dev.faultline.model.planning;

import dev.faultline.model.BadInput;
import dev.faultline.model.plan.Effect;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.ExperimentPlan.Plugin;
import java.util.List;
import java.util.Map;

/**
 * What the planner must know of the installed algorithms and applications. A refusal is a {@link BadInput} whose field
 * is {@code name}, {@code parameters} or {@code parameters.NAME}.
 */
public interface PluginRules {
    Algorithm algorithm(String name, Map<String, String> parameters);

    /** Returns the application with every parameter's value. It refuses one whose state would be too large. */
    Plugin application(String name, Map<String, String> parameters, int payloadBytes);

    /** The names of the messages that the replicas of a known algorithm send each other. */
    List<String> messageTypes(String algorithm);

    /** Refuses more load generators than the experiment's application can share its clients among. */
    default void checkGenerators(ExperimentPlan experiment) {}

    /** Refuses a symbol that the experiment does not have, or a write that does not fit it. */
    default void checkMemoryFault(ExperimentPlan experiment, Effect.Memory fault) {}

    /**
     * A checked algorithm.
     *
     * @param plugin with every parameter's value
     * @param replicasPerFault k in n ≥ kf+1
     * @param hasGoal it is a general protocol, which serves no requests
     */
    record Algorithm(Plugin plugin, int replicasPerFault, boolean hasLeader, boolean hasGoal) {}
}

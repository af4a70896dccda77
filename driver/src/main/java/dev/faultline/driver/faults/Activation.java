package dev.faultline.driver.faults;

import dev.faultline.core.Node;
import dev.faultline.model.plan.Effect;
import dev.faultline.model.plan.Fault;
import java.util.List;

/**
 * One firing of a fault, as it acts now.
 *
 * @param effect names replicas by id alone
 * @param fault as the schedule has it
 * @param startedAt when its duration began to count
 * @param rank rises along the schedule, also across edits
 */
record Activation(int id, Fault fault, List<Integer> targets, Effect effect, long plannedAt, long startedAt, long rank) {
    long endsAt() {
        return fault.duration().map(duration -> startedAt + duration.toNanos()).orElse(Node.NEVER);
    }

    /** The replicas that a user would say it acts on: for a partition, those that it names. */
    List<Integer> replicas() {
        return effect instanceof Effect.Groups || effect instanceof Effect.Cuts
                ? Casting.ids(Casting.mentions(effect)).stream().distinct().sorted().toList()
                : targets;
    }

    boolean wipes() {
        return effect instanceof Effect.Crash(boolean wipe) && wipe;
    }
}

package dev.faultline.driver.faults;

import dev.faultline.core.Node;
import dev.faultline.core.Seeds;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.RunPlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** Which faults act at a time, given the schedule, its edits and the leader. */
final class Timeline {
    /** How many removed faults stay listed, as lifted. */
    private static final int REMOVED_KEPT = 16;

    private final int replicas;
    private final long seed;
    private SequencedMap<String, ScheduledFault> schedule = new LinkedHashMap<>();
    private final SequencedMap<String, ScheduledFault> removed = new LinkedHashMap<>();
    private long highestRank;
    private int activations;

    Timeline(RunPlan plan, long start) {
        replicas = plan.experiment().replicas();
        seed = plan.experiment().seed();
        edit(plan.faults(), start);
    }

    void edit(List<Fault> faults, long now) {
        var edited = new LinkedHashMap<String, ScheduledFault>();
        long rank = 0;
        for (Fault fault : faults) {
            ScheduledFault known = schedule.remove(fault.name());
            rank = known != null && known.rank() > rank ? known.rank() : ++highestRank;
            if (known != null) {
                known.edit(fault, rank, now);
            }
            edited.put(fault.name(), known != null ? known : new ScheduledFault(fault, rank, now));
            removed.remove(fault.name());
        }
        for (ScheduledFault gone : schedule.values()) {
            gone.remove();
            if (gone.latest() != null) {
                removed.put(gone.name(), gone);
            }
        }
        while (removed.size() > REMOVED_KEPT) {
            removed.pollFirstEntry();
        }
        schedule = edited;
    }

    /** Returns when it must be called next, unless the schedule, the end or the leader changes first. */
    long advance(long now, long end, OptionalInt leader) {
        var stagehand = new ScheduledFault.Stagehand() {
            @Override
            public Casting castingFor(String name, int firing) {
                return new Casting(replicas, leader, Seeds.stream(seed, "fault " + name, firing));
            }

            @Override
            public int nextActivationId() {
                return activations++;
            }
        };
        long next = Node.NEVER;
        for (ScheduledFault fault : schedule.values()) {
            next = Math.min(next, fault.advance(now, end, stagehand));
        }
        return next;
    }

    /** In the schedule's order. */
    List<Activation> active() {
        return schedule.values().stream()
                .flatMap(fault -> Stream.ofNullable(fault.active()))
                .toList();
    }

    List<ScheduledFault> listed() {
        return Stream.concat(schedule.values().stream(), removed.values().stream())
                .toList();
    }
}

package dev.faultline.driver.faults;

import dev.faultline.core.Node;
import dev.faultline.core.Seeds;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.RunPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Which faults act at a time, given the schedule, its edits and the leader. */
final class Timeline {
    /** How many removed faults stay listed, as lifted. */
    private static final int REMOVED_KEPT = 16;

    private record Due(long time, ScheduledFault fault) {}

    private final int replicas;
    private final long seed;
    private SequencedMap<String, ScheduledFault> schedule = new LinkedHashMap<>();
    private final SequencedMap<String, ScheduledFault> removed = new LinkedHashMap<>();
    /** With {@link #active}, this keeps a step from taking longer in a long schedule. */
    private final Queue<Due> agenda = new PriorityQueue<>(Comparator.comparingLong(Due::time));

    /** By rank. */
    private final SortedMap<Long, Activation> active = new TreeMap<>();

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

    /** Must follow a change of the schedule, the end or the leader: the next {@link #advance} then looks at every fault. */
    void reconsider() {
        agenda.clear();
        active.clear();
        schedule.values().forEach(fault -> agenda.add(new Due(Long.MIN_VALUE, fault)));
    }

    /** Returns when it must be called next. */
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
        var due = new ArrayList<ScheduledFault>();
        while (nextDue() <= now) {
            due.add(agenda.remove().fault());
        }
        due.sort(Comparator.comparingLong(ScheduledFault::rank));
        for (ScheduledFault fault : due) {
            agenda.add(new Due(fault.advance(now, end, stagehand), fault));
            active.compute(fault.rank(), (_, _) -> fault.active());
        }
        return nextDue();
    }

    private long nextDue() {
        return agenda.isEmpty() ? Node.NEVER : agenda.element().time();
    }

    /** In the schedule's order. */
    List<Activation> active() {
        return List.copyOf(active.values());
    }

    List<ScheduledFault> listed() {
        return Stream.concat(schedule.values().stream(), removed.values().stream())
                .toList();
    }
}

package dev.faultline.model.planning;

import dev.faultline.model.plan.Workload;
import dev.faultline.model.spec.WorkloadSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks {@code spec.workload}. */
final class WorkloadPlanner {
    private static final double RATE = 100;
    private static final int PAYLOAD_BYTES = 128;

    private WorkloadPlanner() {}

    static Workload plan(Field field, @Nullable WorkloadSpec given) {
        WorkloadSpec spec =
                Objects.requireNonNullElse(given, new WorkloadSpec(null, null, null, null, null, null, null));
        Optional<Integer> clients = field.in("clients").whole(spec.clients(), 1, Limits.CLIENTS);
        Optional<Integer> concurrency = field.in("concurrency").whole(spec.concurrency(), 1, Limits.CLIENTS);
        int generators = field.in("generators")
                .whole(spec.generators(), 1, Limits.GENERATORS)
                .orElse(1);
        if (generators > concurrency.or(() -> clients).orElse(generators)) {
            String few = concurrency.isPresent() ? "concurrency" : "clients";
            throw field.in("generators")
                    .refuse(
                            generators + " is more than " + few + ", and each generator needs a client",
                            "lower it, or raise " + few);
        }
        return new Workload(
                concurrency.isPresent() ? closedLoop(field, spec, concurrency.get()) : openLoop(field, spec),
                field.in("payloadBytes")
                        .whole(spec.payloadBytes(), 0, Limits.PAYLOAD_BYTES)
                        .orElse(PAYLOAD_BYTES),
                clients,
                generators);
    }

    private static Workload.Pacing closedLoop(Field field, WorkloadSpec spec, int concurrency) {
        String cause = "belongs to an open loop, and concurrency asks for a closed one";
        String mend = "remove one of them, or set it to null";
        field.in("rate").forbid(spec.rate(), cause, mend);
        field.in("arrivals").forbid(spec.arrivals(), cause, mend);
        field.in("stages").forbid(spec.stages(), cause, mend);
        if (spec.clients() != null && spec.clients() < concurrency) {
            throw field.in("clients")
                    .refuse(
                            spec.clients() + " clients cannot keep " + concurrency + " requests in flight",
                            "raise clients, or lower concurrency");
        }
        return new Workload.ClosedLoop(concurrency);
    }

    private static Workload.Pacing openLoop(Field field, WorkloadSpec spec) {
        List<Workload.Stage> stages = stages(field.in("stages"), Objects.requireNonNullElse(spec.stages(), List.of()));
        double rate = rate(field.in("rate"), Objects.requireNonNullElse(spec.rate(), RATE));
        if (rate == 0 && stages.isEmpty()) {
            throw field.in("rate").refuse("0 offers no load", "give a rate above 0, or use stages to pause the load");
        }
        Workload.Arrivals arrivals = field.in("arrivals")
                .choice(spec.arrivals(), Workload.Arrivals.class)
                .orElse(Workload.Arrivals.POISSON);
        return new Workload.OpenLoop(rate, arrivals, stages);
    }

    private static List<Workload.Stage> stages(Field field, List<WorkloadSpec.Stage> specs) {
        if (specs.size() > Limits.STAGES) {
            throw field.refuse("has " + specs.size() + " entries", "the limit is " + Limits.STAGES);
        }
        var stages = new ArrayList<Workload.Stage>();
        for (WorkloadSpec.Stage spec : specs) {
            Field at = field.at(stages.size()).in("at");
            Field rate = field.at(stages.size()).in("rate");
            String mend = "write a stage as {at: 30s, rate: 1000}";
            Duration time = at.duration(at.required(spec.at(), mend)).orElseThrow();
            if (!stages.isEmpty() && time.compareTo(stages.getLast().at()) <= 0) {
                throw at.refuse("is not after the stage before it", "list the stages in rising order of time");
            }
            stages.add(new Workload.Stage(time, rate(rate, rate.required(spec.rate(), mend))));
        }
        return List.copyOf(stages);
    }

    private static double rate(Field field, double rate) {
        return rate == 0
                ? 0
                : field.number(rate, Limits.LOWEST_RATE, Limits.HIGHEST_RATE).orElseThrow();
    }
}

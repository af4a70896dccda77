package dev.faultline.driver;

import dev.faultline.clients.load.OpenLoop;
import dev.faultline.model.plan.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** The rates of an open loop, past and planned. Live edits change only what lies ahead. */
final class Rates {
    private final NavigableMap<Long, Double> byTime = new TreeMap<>();

    Rates(Workload.OpenLoop pacing, long start) {
        replaceFrom(start, pacing);
    }

    void replaceFrom(long now, Workload.OpenLoop pacing) {
        byTime.tailMap(now, true).clear();
        var planned = new TreeMap<Long, Double>(Map.of(now, pacing.rate()));
        pacing.stages().forEach(stage -> planned.put(Math.max(now, stage.at().toNanos()), stage.rate()));
        byTime.putAll(planned);
    }

    List<OpenLoop.Step> steps() {
        return byTime.entrySet().stream()
                .map(step -> new OpenLoop.Step(step.getKey(), step.getValue()))
                .toList();
    }

    /** A pacing that gives the same rates from time zero on. */
    Workload.OpenLoop asStages(Workload.Arrivals arrivals) {
        double first = Objects.requireNonNullElse(byTime.lowerEntry(0L), byTime.firstEntry())
                .getValue();
        var stages = new ArrayList<Workload.Stage>();
        double current = first;
        for (var step : byTime.tailMap(0L).entrySet()) {
            if (step.getValue() != current) {
                current = step.getValue();
                stages.add(new Workload.Stage(Duration.ofNanos(step.getKey()), current));
            }
        }
        if (first == 0 && stages.isEmpty()) {
            stages.add(new Workload.Stage(Duration.ZERO, 0));
        }
        return new Workload.OpenLoop(first, arrivals, stages);
    }
}

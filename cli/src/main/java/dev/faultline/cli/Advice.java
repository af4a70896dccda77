package dev.faultline.cli;

import dev.faultline.model.Names;
import dev.faultline.model.Quantities;
import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.RunPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Points out input that is valid but probably not what was meant: a run that goes without the faults in its file. */
final class Advice {
    private Advice() {}

    static List<String> on(CampaignPlan plan, Set<String> unusedSchedules) {
        return plan.combinations().stream()
                .flatMap(combination -> on(combination.first(), unusedSchedules).stream())
                .distinct()
                .toList();
    }

    static List<String> on(RunPlan plan, Set<String> unusedSchedules) {
        var advice = new ArrayList<String>();
        for (String name : unusedSchedules) {
            advice.add(
                    "warning: FaultSchedule %s has no effect; to use it, set the Experiment's spec.faultSchedule to it"
                            .formatted(Names.quote(name)));
        }
        plan.experiment().duration().ifPresent(duration -> {
            for (Fault fault : plan.faults()) {
                if (fault.start() instanceof Fault.At(Duration at) && at.compareTo(duration) >= 0) {
                    advice.add("warning: fault %s is due at %s, but the load ends at %s"
                            .formatted(
                                    Names.quote(fault.name()),
                                    Quantities.formatDuration(at),
                                    Quantities.formatDuration(duration)));
                }
            }
        });
        return advice;
    }
}

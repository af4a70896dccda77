package dev.faultline.model.input;

import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.spec.ExperimentSpec;
import dev.faultline.model.spec.FaultScheduleSpec;
import dev.faultline.model.spec.PodsSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An Experiment with the schedule that it names, as they were typed. A refusal names the file and the line. */
public final class ExperimentInput {
    private final Binder experimentPlaces = new Binder();
    private final Binder schedulePlaces = new Binder();
    private final String name;
    private final String namePlace;
    private final Value typed;
    private final ExperimentSpec spec;
    private final @Nullable FaultScheduleSpec schedule;

    ExperimentInput(Document document, Map<String, Document> schedules, List<Setting> settings) {
        name = document.name();
        namePlace = document.place();
        Value experiment = document.spec();
        for (Setting setting : settings) {
            experiment = setting.applyToExperiment(experiment);
        }
        typed = experiment;
        spec = experimentPlaces.bind(ExperimentSpec.class, experiment, "spec");
        Document named = named(schedules);
        Value faults = named == null ? new Value.Absent(document.place()) : named.spec();
        for (Setting setting : settings) {
            faults = setting.applyToSchedule(faults);
        }
        schedule = named == null ? null : schedulePlaces.bind(FaultScheduleSpec.class, faults, "spec");
    }

    public String name() {
        return name;
    }

    /** The spec for a copy of its schedule under this name. */
    public ExperimentSpec specNaming(String copy) {
        return schedule == null
                ? spec
                : new Binder()
                        .bind(
                                ExperimentSpec.class,
                                Setting.parse("faultSchedule='" + copy + "'").applyTo(typed),
                                "spec");
    }

    public ExperimentSpec spec() {
        return spec;
    }

    public @Nullable FaultScheduleSpec schedule() {
        return schedule;
    }

    /** For the JVM of each replica. */
    public List<String> jvmOptions() {
        return Optional.ofNullable(spec.pods()).map(PodsSpec::jvmOptions).orElse(List.of());
    }

    public RunPlan plan(Planner planner) {
        try {
            return planner.plan(name, spec, schedule);
        } catch (BadInput refusal) {
            throw locate(refusal);
        }
    }

    /** Plans this as a live edit of {@code original}, which now runs as {@code running}. */
    public RunPlan edit(Planner planner, ExperimentInput original, RunPlan running) {
        if (!name.equals(original.name)) {
            throw Planner.fixed("metadata.name", "set it back to " + original.name)
                    .in(namePlace);
        }
        try {
            if (!Objects.equals(spec.pods(), original.spec.pods())) {
                throw Planner.fixed("spec.pods", "change it back");
            }
            return planner.edit(running, spec, schedule);
        } catch (BadInput refusal) {
            throw locate(refusal);
        }
    }

    /** Adds the place of the refused field. */
    public BadInput locate(BadInput refusal) {
        return (refusal.field().startsWith("spec.faults") ? schedulePlaces : experimentPlaces).locate(refusal);
    }

    private @Nullable Document named(Map<String, Document> schedules) {
        String wanted = spec.faultSchedule();
        if (wanted == null) {
            return null;
        }
        if (schedules.containsKey(wanted)) {
            return schedules.get(wanted);
        }
        throw locate(
                schedules.isEmpty()
                        ? Planner.missingSchedule(wanted)
                        : Names.unknown("spec.faultSchedule", "FaultSchedule", wanted, schedules.keySet()));
    }
}

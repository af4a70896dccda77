package dev.faultline.operator.desired;

import dev.faultline.crds.Experiment;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.model.control.SpecUpdate;
import dev.faultline.model.spec.ExperimentSpec;
import dev.faultline.model.spec.FaultScheduleSpec;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Optional;

/** What the orchestrator is told. */
public final class SpecUpdates {
    private SpecUpdates() {}

    /** A schedule that is named but gone counts as empty: deleting it lifts its faults, and other edits still pass. */
    public static SpecUpdate of(Experiment experiment, Optional<FaultSchedule> schedule) {
        ObjectMeta metadata = experiment.getMetadata();
        String revision = metadata.getGeneration()
                + schedule.map(FaultSchedule::getMetadata)
                        .map(found -> "/" + found.getUid() + "/" + found.getGeneration())
                        .orElse("");
        FaultScheduleSpec faults = schedule.map(FaultSchedule::getSpec).orElse(new FaultScheduleSpec(List.of()));
        ExperimentSpec spec = experiment.getSpec();
        return new SpecUpdate(metadata.getName(), revision, spec, spec.faultSchedule() == null ? null : faults);
    }
}

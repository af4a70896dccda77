package dev.faultline.operator.desired;

import dev.faultline.crds.Experiment;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.model.control.SpecUpdate;
import dev.faultline.model.spec.FaultScheduleSpec;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the orchestrator is told. */
public final class SpecUpdates {
    private SpecUpdates() {}

    /** Only the orchestrator knows whether a missing schedule was deleted, or is a name that was never in force. */
    public static SpecUpdate of(
            Experiment experiment, Optional<FaultSchedule> schedule, Duration age, Optional<String> unreadable) {
        ObjectMeta metadata = experiment.getMetadata();
        String revision = metadata.getGeneration()
                + schedule.map(FaultSchedule::getMetadata)
                        .map(found -> "/" + found.getUid() + "/" + found.getGeneration())
                        .orElse("");

        return new SpecUpdate(
                metadata.getName(),
                revision,
                experiment.getSpec(),
                faults(schedule),
                Math.max(0, age.toNanos()),
                unreadable.orElse(null));
    }

    public static @Nullable FaultScheduleSpec faults(Optional<FaultSchedule> schedule) {
        return schedule.map(found -> Objects.requireNonNullElse(found.getSpec(), new FaultScheduleSpec(List.of())))
                .orElse(null);
    }
}

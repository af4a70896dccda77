package dev.faultline.model.control;

import dev.faultline.model.BadInput;
import dev.faultline.model.spec.ExperimentSpec;
import dev.faultline.model.spec.FaultScheduleSpec;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code PUT /api/spec}. The first starts the run, and later ones edit it.
 *
 * @param revision any text that changes with the specs; the same revision twice changes nothing
 * @param ageNanos how long ago the sender learned of this revision
 * @param unreadable a field that the sender could not read and has left out, for which the revision is refused
 */
public record SpecUpdate(
        String name,
        String revision,
        ExperimentSpec experiment,
        @Nullable FaultScheduleSpec schedule,
        long ageNanos,
        @Nullable String unreadable) {

    public static BadInput refusalOf(String unreadable) {
        return new BadInput(
                unreadable,
                "the operator cannot read this",
                "correct or remove it; if the field is newer than the operator, upgrade the chart");
    }

    public void requireReadable() {
        if (unreadable != null) {
            throw refusalOf(unreadable);
        }
    }
}

package dev.faultline.model.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code spec} of a FaultSchedule. */
public record FaultScheduleSpec(
        @JsonPropertyDescription("The faults. Editing them changes every running experiment that names this schedule.")
        @Nullable
        List<FaultSpec> faults) {}

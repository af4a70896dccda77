package dev.faultline.results;

import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.spec.PodsSpec;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a run as it starts.
 *
 * @param pods those of its settings that the backend used
 * @param backend {@code local}, {@code sim} or {@code kubernetes}
 * @param environment versions and hardware, by name; a simulation gives its {@link #COST_MODEL}
 */
public record RunInfo(
        RunPlan plan,
        @Nullable PodsSpec pods,
        String backend,
        String networkEngine,
        Instant startedAt,
        Map<String, String> environment) {
    public static final String COST_MODEL = "costModel";
}

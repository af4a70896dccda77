package dev.faultline.model.plan;

import dev.faultline.model.Names;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A checked Campaign, with a combination for each group of its course. */
public record CampaignPlan(CampaignCourse course, List<Combination> combinations) {

    /**
     * One experiment of the campaign.
     *
     * @param parameters the varied paths with their values; a null removes the field
     * @param first the plan of repetition 0
     */
    public record Combination(Map<String, @Nullable Object> parameters, RunPlan first, List<String> jvmOptions) {
        public RunPlan repetition(int number) {
            ExperimentPlan experiment = first.experiment();
            return new RunPlan(experiment.withSeed(experiment.seed() + number), first.faults());
        }

        public RunPlan run(Trial trial) {
            RunPlan plan = repetition(trial.repetition());
            Workload load = plan.experiment().workload();
            if (trial.rate().isEmpty()) {
                return plan;
            }
            var pacing = new Workload.OpenLoop(
                    trial.rate().getAsDouble(), ((Workload.OpenLoop) load.pacing()).arrivals(), List.of());
            return new RunPlan(plan.experiment().withWorkload(load.withPacing(pacing)), plan.faults());
        }
    }

    /** A combination's parameters on one line. */
    public static String label(Map<String, @Nullable Object> parameters) {
        return parameters.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + spell(entry.getValue()))
                .collect(Collectors.joining(", "));
    }

    /** A parameter's value in YAML's flow style, for people to read. */
    public static String spell(@Nullable Object value) {
        if (value instanceof Map<?, ?> fields) {
            return fields.entrySet().stream()
                    .map(field -> field.getKey() + ": " + spell(field.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (value instanceof List<?> items) {
            return items.stream().map(CampaignPlan::spell).collect(Collectors.joining(", ", "[", "]"));
        }
        return Names.shortened(String.valueOf(value));
    }
}

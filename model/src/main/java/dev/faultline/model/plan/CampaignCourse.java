package dev.faultline.model.plan;

import dev.faultline.model.status.RunVerdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which runs a campaign has, and in what order, on any backend. Knowing it takes no plug-in. */
public record CampaignCourse(String name, List<Group> groups, int repetitions, int parallelism) {

    /**
     * One combination.
     *
     * @param parameters the varied paths with their values; a null removes the field
     * @param search empty unless the campaign searches capacity
     */
    public record Group(Map<String, @Nullable Object> parameters, Optional<CapacitySearch> search) {}

    /** A search counts as one. */
    public int runs() {
        return groups.size() * repetitions;
    }

    /**
     * Every combination runs once before any runs again, so that a machine that slows down favors none, and an
     * interrupted campaign covers them evenly.
     */
    public List<Repetition> inOrder() {
        var all = new ArrayList<Repetition>();
        for (int number = 0; number < repetitions; number++) {
            for (int group = 0; group < groups.size(); group++) {
                String folder = padded(group + 1, groups.size()) + "-r" + padded(number, repetitions - 1);
                all.add(new Repetition(folder, group, number, groups.get(group).search(), List.of()));
            }
        }
        return all;
    }

    /** The repetitions {@link #inOrder}, each as far as these verdicts, by the runs' names, take it. */
    public List<Repetition> after(Function<String, Optional<RunVerdict>> verdicts) {
        return inOrder().stream().map(repetition -> repetition.replay(verdicts)).toList();
    }

    /** A run's name with its parameters. */
    public String title(Trial trial) {
        return (trial.name() + " "
                        + CampaignPlan.label(groups.get(trial.group()).parameters()))
                .strip();
    }

    /** So that the folders sort. */
    private static String padded(int number, int highest) {
        String digits = String.valueOf(number);
        return "0".repeat(String.valueOf(highest).length() - digits.length()) + digits;
    }
}

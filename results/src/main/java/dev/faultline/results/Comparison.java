package dev.faultline.results;

import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary.Finished;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** Arranges any runs like a campaign's: those that differ only in their seed are repetitions of one another. */
final class Comparison {
    /** A run, and all that decides it but its seed, by path. */
    record Entry(Finished run, Map<String, Object> setting) {}

    private Comparison() {}

    /** @param campaigns those that the entries come from, whose caveats hold for the comparison too */
    static CampaignSummary of(List<Entry> entries, List<CampaignSummary> campaigns) {
        Map<Map<String, Object>, List<Finished>> bySetting = new LinkedHashMap<>();
        for (Entry entry : entries) {
            List<Finished> same = bySetting.computeIfAbsent(entry.setting(), _ -> new ArrayList<>());
            if (same.stream().noneMatch(other -> isCopy(entry.run().summary(), other.summary()))) {
                same.add(entry.run());
            }
        }
        List<String> varied = bySetting.keySet().stream()
                .flatMap(setting -> setting.keySet().stream())
                .distinct()
                .filter(path -> bySetting.keySet().stream()
                                .map(setting -> setting.get(path))
                                // That one algorithm lacks another's parameter is no further difference.
                                .filter(value ->
                                        value != null || !path.matches("(algorithm|application)\\.parameters(\\..*)?"))
                                .distinct()
                                .count()
                        > 1)
                .toList();
        var parameters = new ArrayList<Map<String, @Nullable Object>>();
        for (Map<String, Object> setting : bySetting.keySet()) {
            var own = new LinkedHashMap<String, @Nullable Object>();
            varied.forEach(path -> own.put(path, setting.get(path)));
            parameters.add(own);
        }
        String names = entries.stream()
                .map(entry -> entry.run().summary().experiment())
                .distinct()
                .limit(4)
                .collect(Collectors.joining(", "));
        return CampaignSummary.of(
                names,
                campaigns.stream().mapToInt(CampaignSummary::parallelism).max().orElse(1),
                campaigns.stream().anyMatch(CampaignSummary::partial),
                parameters,
                List.copyOf(bySetting.values()));
    }

    /** It would narrow the confidence interval without adding evidence. */
    private static boolean isCopy(Summary run, Summary other) {
        return run.seed() == other.seed()
                && (run.environment().containsKey(RunInfo.COST_MODEL)
                        || run.startedAt().equals(other.startedAt()));
    }

    /** Takes the text of {@code experiment.yaml}. */
    static Map<String, Object> settingOf(Summary summary, String experiment) {
        var setting = new LinkedHashMap<String, Object>();
        var options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        for (Object document : new Yaml(new SafeConstructor(options)).loadAll(experiment)) {
            if (document instanceof Map<?, ?> resource) {
                flatten("", resource.get("spec"), setting);
            }
        }
        setting.keySet().removeIf(path -> path.matches("seed|faultSchedule|objectives\\..*"));
        setting.put("backend", summary.backend());
        setting.put("networkEngine", summary.networkEngine());
        setting.putAll(summary.environment());
        return setting;
    }

    private static void flatten(String path, @Nullable Object value, Map<String, Object> setting) {
        if (path.equals("faults") && value instanceof List<?> faults) {
            for (Object fault : faults) {
                if (fault instanceof Map<?, ?> fields) {
                    flatten("faults." + fields.remove("name"), fields, setting);
                }
            }
        } else if (value instanceof Map<?, ?> fields && !fields.isEmpty()) {
            fields.forEach((name, field) -> flatten(path + (path.isEmpty() ? "" : ".") + name, field, setting));
        } else {
            setting.put(path, Objects.requireNonNullElse(value, "null"));
        }
    }
}

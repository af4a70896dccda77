package dev.faultline.results;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.faultline.model.plan.CampaignCourse;
import dev.faultline.model.plan.Repetition;
import dev.faultline.model.plan.Trial;
import dev.faultline.model.status.RunVerdict;
import dev.faultline.model.status.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A campaign's {@code campaign.json}.
 *
 * @param parallelism how many ran at a time; local runs that share cores slow each other down
 * @param partial it ended before all its runs had finished
 * @param runs those that finished, by group and then by repetition
 */
public record CampaignSummary(
        int formatVersion, String campaign, int parallelism, boolean partial, List<Summary> runs, List<Group> groups) {
    /** A run that was not interrupted, or that violated safety before it was. Of a search, the run that stands for it. */
    public record Finished(String folder, Summary summary, List<Probe> probes) {
        public Finished(String folder, Summary summary) {
            this(folder, summary, List.of());
        }

        /** Empty unless the run is a search's highest that passed. */
        Optional<Double> capacity() {
            return probes.stream()
                    .filter(probe -> probe.passed() && probe.folder().equals(folder))
                    .findAny()
                    .map(Probe::rate);
        }
    }

    /** A run in a cluster that left no result to stand for its combination. */
    public record Lost(String run, String reason) {}

    /** One run of a search for capacity. */
    public record Probe(int repetition, double rate, boolean passed, String folder, List<String> warnings) {}

    /**
     * The runs of one combination.
     *
     * @param failed how many of them did not pass
     * @param folders their results, below the campaign's
     * @param lost those that have no folder, and count as failed
     * @param capacity null unless it was searched for
     * @param recoveryMs of each run's slowest recovery
     * @param clearRecoveryMs the same without those that are noise; reports show this one
     * @param memory null if no memory fault fired
     */
    public record Group(
            Map<String, @Nullable Object> parameters,
            int runs,
            int failed,
            List<String> folders,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Lost> lost,
            @Nullable Estimate capacity,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Probe> probes,
            Estimate throughput,
            Latency latencyMs,
            Estimate longestStallMs,
            Estimate recoveryMs,
            Estimate clearRecoveryMs,
            Estimate leaderChanges,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            OutcomeRates memory) {
        public Group {
            lost = Objects.requireNonNullElse(lost, List.of());
            clearRecoveryMs = Objects.requireNonNullElse(clearRecoveryMs, recoveryMs);
        }

        public boolean hasUnclearRecovery() {
            return recoveryMs.mean() != null && clearRecoveryMs.mean() == null;
        }
    }

    public record Latency(Estimate mean, Estimate p50, Estimate p99, Estimate p999, Estimate max) {}

    /** Takes, by the runs' names, the results of those that have finished, and why each of the lost ones has none. */
    public static CampaignSummary of(CampaignCourse course, Map<String, Summary> results, Map<String, String> lost) {
        Map<Integer, List<Repetition>> ended = course
                .after(name -> lost.containsKey(name)
                        ? Optional.of(RunVerdict.Lost)
                        : Optional.ofNullable(results.get(name)).map(RunVerdict::of))
                .stream()
                .filter(repetition -> repetition.next().isEmpty())
                .collect(Collectors.groupingBy(Repetition::group));
        var runs = new ArrayList<Summary>();
        var groups = new ArrayList<Group>();
        for (CampaignCourse.Group group : course.groups()) {
            var finished = new ArrayList<Finished>();
            var missing = new ArrayList<Lost>();
            for (Repetition repetition : ended.getOrDefault(groups.size(), List.of())) {
                String name = repetition.standing().trial().name();
                if (lost.containsKey(name)) {
                    missing.add(new Lost(name, lost.get(name)));
                } else {
                    finished.add(
                            new Finished(name, Objects.requireNonNull(results.get(name)), probes(repetition, results)));
                }
            }
            finished.forEach(run -> runs.add(run.summary()));
            groups.add(group(group.parameters(), finished, missing));
        }
        boolean partial = groups.stream().mapToInt(Group::runs).sum() < course.runs();
        return new CampaignSummary(Summary.FORMAT_VERSION, course.name(), course.parallelism(), partial, runs, groups);
    }

    static CampaignSummary of(
            String name,
            int parallelism,
            boolean partial,
            List<Map<String, @Nullable Object>> parameters,
            List<List<Finished>> finished) {
        List<Summary> runs =
                finished.stream().flatMap(List::stream).map(Finished::summary).toList();
        List<Group> groups = IntStream.range(0, finished.size())
                .mapToObj(i -> group(parameters.get(i), finished.get(i), List.of()))
                .toList();
        return new CampaignSummary(Summary.FORMAT_VERSION, name, parallelism, partial, runs, groups);
    }

    public List<Lost> lost() {
        return groups.stream().flatMap(group -> group.lost().stream()).toList();
    }

    public boolean violatedSafety() {
        return runs.stream().anyMatch(run -> run.safety() == Summary.Safety.VIOLATED);
    }

    /** As for one run: a violation outweighs a missing verdict, and that a missed objective. */
    public int exitStatus() {
        return violatedSafety()
                ? 1
                : runs.stream().mapToInt(Summary::exitStatus).reduce(partial || !lost().isEmpty() ? 3 : 0, Math::max);
    }

    private static List<Probe> probes(Repetition repetition, Map<String, Summary> results) {
        var probes = new ArrayList<Probe>();
        for (Repetition.Step step : repetition.steps()) {
            Trial trial = step.trial();
            Summary run = Objects.requireNonNull(results.get(trial.name()));
            trial.rate()
                    .ifPresent(rate -> probes.add(
                            new Probe(trial.repetition(), rate, run.passed(), trial.name(), run.warnings())));
        }
        return probes;
    }

    private static Group group(Map<String, @Nullable Object> parameters, List<Finished> finished, List<Lost> lost) {
        List<Summary> runs = finished.stream().map(Finished::summary).toList();
        List<Probe> probes =
                finished.stream().flatMap(run -> run.probes().stream()).toList();
        // The lost run may have been the worst, so the others give no mean.
        List<Finished> samples = lost.isEmpty() ? finished : List.of();
        return new Group(
                parameters,
                runs.size() + lost.size(),
                (int) runs.stream().filter(run -> !run.passed()).count() + lost.size(),
                finished.stream().map(Finished::folder).toList(),
                lost,
                probes.isEmpty()
                        ? null
                        : Estimate.of(samples.stream().map(Finished::capacity).toList()),
                probes,
                estimate(samples, Summary::throughput),
                new Latency(
                        estimate(samples, run -> run.latencyMs().mean()),
                        estimate(samples, run -> run.latencyMs().p50()),
                        estimate(samples, run -> run.latencyMs().p99()),
                        estimate(samples, run -> run.latencyMs().p999()),
                        estimate(samples, run -> run.latencyMs().max())),
                estimate(samples, Summary::longestStallMs),
                estimate(samples, Recoveries::slowest),
                estimate(samples, Recoveries::slowestClear),
                estimate(samples, Summary::leaderChanges),
                OutcomeRates.of(runs));
    }

    /** A run that broke off measured something else than the others, so it yields nothing. */
    private static Estimate estimate(List<Finished> runs, Function<Summary, @Nullable Number> figure) {
        return Estimate.of(runs.stream()
                .map(Finished::summary)
                .map(run -> Optional.ofNullable(run.partial() ? null : figure.apply(run))
                        .map(Number::doubleValue))
                .toList());
    }
}

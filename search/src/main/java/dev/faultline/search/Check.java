package dev.faultline.search;

import dev.faultline.core.host.Observer;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.planning.CheckPlanner;
import dev.faultline.model.status.CheckProgress;
import dev.faultline.model.status.CheckProgress.Stage;
import dev.faultline.model.status.CheckSummary;
import dev.faultline.model.status.Summary;
import dev.faultline.model.status.Symptom;
import dev.faultline.results.Results;
import dev.faultline.simulator.CostFile;
import dev.faultline.simulator.CostModel;
import dev.faultline.simulator.CostTraining;
import dev.faultline.simulator.Determinism;
import dev.faultline.simulator.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Takes a PerformanceCheck through its phases, and writes its result. */
public final class Check {
    public static final String COSTS_FILE = "costs.json";
    public static final String REPORT_FILE = "report.html";

    private static final int MOST_OTHERS = 50;
    /** A run under load has thousands of times the events of one to a goal, so fewer are timed and repeated. */
    private static final int PROBES_UNDER_LOAD = 3;

    private static final int PROBES_TO_A_GOAL = 50;

    /** Searches the runs that are missing from the findings, here or on other machines. */
    public interface Searchers {
        /** Throws {@link CancellationException} if it was told to stop. */
        void complete(RandomRuns runs, Findings findings) throws InterruptedException;
    }

    private final CheckPlan plan;
    private final Bench bench;
    private final Cores cores;
    private final Path folder;
    private final Consumer<CheckProgress> progress;

    /** {@code progress} is called on any thread. */
    public Check(CheckPlan plan, Bench bench, Cores cores, Path folder, Consumer<CheckProgress> progress) {
        this.plan = plan;
        this.bench = bench;
        this.cores = cores;
        this.folder = folder;
        this.progress = progress;
    }

    /** Empty if they are to be measured. Throws {@link BadInput} if the file that the template names cannot serve. */
    public static Optional<CostModel> givenCosts(CheckPlan plan) {
        try {
            return CostFile.namedBy(plan.template().experiment());
        } catch (BadInput refusal) {
            throw CheckPlanner.inTemplate(refusal);
        }
    }

    /** Searches on this machine's cores. */
    public CheckSummary run() throws IOException, InterruptedException {
        return run((runs, findings) -> runs.search(findings.missing(0, 1, plan.runs()), cores, (sample, run) -> {
            findings.add(run, sample);
            progress.accept(findings.progress());
        }));
    }

    /**
     * Leaves the search itself to others.
     *
     * @throws BadInput if the protocol is not deterministic
     * @throws CancellationException if it is cancelled before the bounds are known; later it keeps what it has
     */
    public CheckSummary run(Searchers searchers) throws IOException, InterruptedException {
        var runs = new RandomRuns(plan, bench, costs());
        SortedMap<Integer, Sample> training = train(runs);
        var findings = new Findings(plan.runs(), Bounds.train(plan, training.values()));
        // The training runs are the first of the search. One beyond its end counts if it shows a defect.
        training.forEach((run, sample) -> {
            if (run < plan.runs() || sample.defect() != null) {
                findings.add(run, sample);
            }
        });
        if (training.values().stream().noneMatch(sample -> sample.defect() == Symptom.HUNG)) {
            requireDeterminism(probes(runs));
        }
        progress.accept(findings.progress());
        try {
            searchers.complete(runs, findings);
        } catch (CancellationException _) {
            // The summary says that it is partial.
        }
        // Each handler that hangs keeps a core, and a continuation may meet one that the search did not.
        int hangsInSearch = runs.hangs().size();
        List<Explanation> explanations =
                explain(runs, findings, cores.until(() -> runs.hangs().size() > hangsInSearch));
        List<String> warnings = warnings(findings);
        runs.hangs().stream()
                .skip(hangsInSearch)
                .findFirst()
                .ifPresent(stack -> warnings.add("Explaining stopped at a variation of an anomaly. " + stack));
        CheckSummary summary = summarize(runs, training.size(), findings, explanations, warnings);
        Files.writeString(folder.resolve(REPORT_FILE), CheckReport.of(summary, findings, explanations));
        Results.save(folder, summary);
        return summary;
    }

    private CostModel costs() throws IOException {
        progress.accept(new CheckProgress(Stage.DURATIONS, 0, 1, 0, 0));
        CostModel costs = givenCosts(plan).orElseGet(() -> {
            var untimed = new RandomRuns(plan, bench, CostModel.BUILT_IN);
            return CostTraining.measure(untimed.player(), probes(untimed));
        });
        CostFile.write(folder.resolve(COSTS_FILE), costs);
        return costs;
    }

    private List<Trace> probes(RandomRuns runs) {
        int count = plan.template().experiment().hasGoal() ? PROBES_TO_A_GOAL : PROBES_UNDER_LOAD;
        return IntStream.range(0, Math.min(count, plan.trainingRuns()))
                .mapToObj(runs::trace)
                .toList();
    }

    private void requireDeterminism(List<Trace> traces) throws IOException, InterruptedException {
        Optional<Determinism.Difference> difference = bench.repeater().repeat(traces);
        if (difference.isPresent()) {
            throw new BadInput(
                    difference.get().describe().replaceFirst("\\.$", ""),
                    "a check cannot search runs that do not repeat");
        }
    }

    private SortedMap<Integer, Sample> train(RandomRuns runs) {
        var samples = new ConcurrentSkipListMap<Integer, Sample>();
        progress.accept(new CheckProgress(Stage.TRAINING, 0, plan.trainingRuns(), 0, 0));
        runs.search(IntStream.range(0, plan.trainingRuns()).boxed().toList(), cores, (sample, run) -> {
            samples.put(run, sample);
            progress.accept(new CheckProgress(Stage.TRAINING, samples.size(), plan.trainingRuns(), 0, 0));
        });
        return samples;
    }

    private List<Explanation> explain(RandomRuns runs, Findings findings, Cores untilAHang)
            throws IOException, InterruptedException {
        List<Findings.Suspect> suspects = findings.suspects();
        int wanted = Math.min(plan.explain(), suspects.size());
        var explainer = new Explainer(plan, runs, findings.bounds(), untilAHang, folder);
        var explanations = new ArrayList<Explanation>();
        for (Findings.Suspect suspect : suspects.subList(0, wanted)) {
            Trace trace = runs.trace(suspect.run());
            // The first runs may not have reached the code that differs.
            if (suspect.symptom() != Symptom.HUNG
                    && runs.sample(trace).hash() != suspect.sample().hash()) {
                requireDeterminism(List.of(trace));
                throw new BadInput(
                        "seed " + trace.seed() + " went another way when it ran again",
                        "make the protocol deterministic");
            }
            explanations.add(explainer.explain(
                    suspect,
                    stage -> progress.accept(new CheckProgress(
                            stage, explanations.size(), wanted, findings.searched(), suspects.size()))));
        }
        return explanations;
    }

    private CheckSummary summarize(
            RandomRuns runs,
            int trainingRuns,
            Findings findings,
            List<Explanation> explanations,
            List<String> warnings) {
        List<Findings.Suspect> suspects = findings.suspects();
        List<CheckSummary.Anomaly> anomalies =
                explanations.stream().map(Explanation::anomaly).toList();
        boolean partial = findings.searched() < plan.runs()
                || anomalies.stream()
                        .anyMatch(anomaly -> anomaly.shrinking() == null && anomaly.symptom() != Symptom.HUNG);

        return new CheckSummary(
                CheckSummary.FORMAT_VERSION,
                plan.name(),
                plan.template().experiment().algorithm().name(),
                plan.template().experiment().replicas(),
                plan.seed(),
                plan.metric().toString(),
                plan.kinds().stream().map(Names::spelling).toList(),
                runs.costs().name(),
                suspects.isEmpty() && !partial,
                partial,
                safety(suspects),
                trainingRuns,
                findings.searched(),
                findings.steps(),
                findings.bounds().inMillis(),
                suspects.size(),
                anomalies,
                suspects.stream()
                        .skip(anomalies.size())
                        .limit(MOST_OTHERS)
                        .map(other -> new CheckSummary.Other(
                                runs.seed(other.run()),
                                other.symptom(),
                                other.sample().valueMs()))
                        .toList(),
                findings.correlations(),
                warnings);
    }

    private static Summary.Safety safety(List<Findings.Suspect> suspects) {
        List<Symptom> symptoms =
                suspects.stream().map(Findings.Suspect::symptom).toList();
        if (symptoms.contains(Symptom.UNSAFE)) {
            return Summary.Safety.VIOLATED;
        }
        return symptoms.contains(Symptom.UNCHECKED) ? Summary.Safety.UNKNOWN : Summary.Safety.HELD;
    }

    private List<String> warnings(Findings findings) {
        var warnings = new ArrayList<String>();
        if (findings.bounds().max() == null) {
            warnings.add("No training run was sound, so there is no upper bound; give one in spec.bounds.max.");
        }
        String algorithm = plan.template().experiment().algorithm().name();
        if (plan.kinds().contains(CheckPlan.Kind.BYZANTINE)
                && !bench.catalog().algorithmNamed(algorithm).faultModel().toleratesLies()) {
            warnings.add(algorithm + " does not promise to tolerate lies, so byzantine faults may break it by design.");
        }
        for (Fault fault : plan.template().faults()) {
            if (!findings.hasSeen(Observer.Kind.FAULT.type(fault.name()))) {
                warnings.add("Every run ended before fault " + fault.name() + " began, so it was not tested.");
            }
        }
        long[] values = findings.values();
        if (values.length > 1 && values[0] == values[values.length - 1]) {
            warnings.add("Every run gave the same value; jitter on the links or random faults would make them differ.");
        }
        return warnings;
    }
}

package dev.faultline.search;

import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.planning.PlanWriter;
import dev.faultline.model.status.CheckProgress.Stage;
import dev.faultline.model.status.CheckSummary;
import dev.faultline.model.status.Symptom;
import dev.faultline.simulator.Event;
import dev.faultline.simulator.Trace;
import dev.faultline.simulator.TraceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** Finds an anomaly's critical event, shrinks it, and writes its trace and its reproducer. */
record Explainer(CheckPlan plan, RandomRuns runs, Bounds bounds, Cores cores, Path folder) {
    private static final int OTHER_SEEDS = 20;
    private static final int LONGEST_EVENT = 300;

    private static final CheckSummary.Divergence NEVER_NORMAL = new CheckSummary.Divergence(
            0,
            "There is no critical event: no other way from the start was normal, even without random faults.",
            null,
            null,
            List.of(),
            List.of());

    /** Once cancelled, and for a handler that never returns, it runs nothing more, and writes the run as it is. */
    Explanation explain(Findings.Suspect suspect, Consumer<Stage> stages) throws IOException {
        Trace trace = runs.trace(suspect.run());
        Optional<Divergence> divergence = Optional.empty();
        Optional<Contrast> contrast = Optional.empty();
        CheckSummary.Divergence described = null;
        CheckSummary.Shrinking shrinking = null;
        Trace least = trace;
        Sample leastSample = suspect.sample();
        try {
            if (suspect.symptom() != Symptom.HUNG) {
                stages.accept(Stage.DIVERGENCE);
                divergence = Divergence.find(runs, bounds, cores, trace);
                contrast = divergence.map(found -> contrast(trace, suspect, found));
                described = contrast.map(found -> describe(trace, found)).orElse(NEVER_NORMAL);
                stages.accept(Stage.SHRINKING);
                var shrinker = new Shrinker(runs, bounds, cores, trace, suspect);
                least = shrinker.withoutMeasuredCosts(shrinker.shrink(trace));
                leastSample = runs.sample(least);
                shrinking = new CheckSummary.Shrinking(
                        trace.plan().faults().size(),
                        least.plan().faults().stream().map(PlanWriter::line).toList(),
                        leastSample.valueMs(),
                        shrinker.repeats(least, OTHER_SEEDS),
                        OTHER_SEEDS);
            }
        } catch (CancellationException _) {
            // What has been found so far is kept.
        }
        String stem = "seed-" + trace.seed();
        var anomaly = new CheckSummary.Anomaly(
                trace.seed(),
                suspect.symptom(),
                suspect.sample().valueMs(),
                suspect.sample().detail(),
                stem + ".trace",
                described,
                stem + ".yaml",
                shrinking);
        new TraceFile(
                        trace,
                        suspect.sample().hash(),
                        divergence.map(Divergence::normal),
                        divergence.map(Divergence::step).orElse(0L))
                .write(folder.resolve(anomaly.trace()));
        Files.writeString(
                folder.resolve(anomaly.reproducer()),
                Reproducer.yaml(plan, bounds, trace.seed(), suspect.symptom(), least, lastEventNs(least, leastSample)));
        return new Explanation(anomaly, contrast);
    }

    /** A run that never reached its goal may have ended with a long silence. */
    private long lastEventNs(Trace trace, Sample sample) {
        return sample.defect() == Symptom.UNFINISHED
                        && trace.plan().experiment().duration().isEmpty()
                ? runs.player()
                        .events(trace, sample.steps(), sample.steps())
                        .getLast()
                        .timeNs()
                : sample.endNs();
    }

    private Contrast contrast(Trace trace, Findings.Suspect suspect, Divergence found) {
        long span =
                Math.max(suspect.sample().endNs(), runs.sample(found.normal()).endNs());
        return new Contrast(
                Storyboard.of(runs.player(), trace, found.step(), span),
                Storyboard.of(runs.player(), found.normal(), found.step(), span));
    }

    private CheckSummary.Divergence describe(Trace trace, Contrast contrast) {
        Event critical = contrast.critical();
        return new CheckSummary.Divergence(
                critical.step(),
                MessageDiagram.shortened(critical.describe(), LONGEST_EVENT),
                Sample.millis(critical.timeNs()),
                Sample.of(contrast.normal().outcome(), plan.metric()).valueMs(),
                contrast.account(trace.plan().faults()),
                contrast.differences());
    }
}

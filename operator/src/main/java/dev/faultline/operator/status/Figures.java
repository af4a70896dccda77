package dev.faultline.operator.status;

import dev.faultline.crds.ExperimentStatus;
import dev.faultline.model.status.Progress;
import dev.faultline.model.status.Summary;
import dev.faultline.operator.status.Conditions.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What status shows of a run's progress and of its summary. */
final class Figures {
    private static final int MOST_WARNINGS = 20;

    private Figures() {}

    static ExperimentStatus.@Nullable Figures live(Progress progress) {
        if (progress.stage() == Progress.Stage.STARTING) {
            return null;
        }
        return new ExperimentStatus.Figures(
                Math.floorDiv(progress.elapsedMs(), 1000),
                rounded(progress.throughput()),
                rounded(progress.p50Ms()),
                rounded(progress.p99Ms()));
    }

    static ExperimentStatus.Figures whole(Summary summary) {
        return new ExperimentStatus.Figures(
                Math.round(summary.durationMs() / 1000),
                rounded(summary.throughput()),
                rounded(summary.latencyMs().p50()),
                rounded(summary.latencyMs().p99()));
    }

    static ExperimentStatus.Result result(Summary summary) {
        return new ExperimentStatus.Result(
                summary.passed(),
                summary.safety().toString(),
                summary.assumptionsExceeded(),
                summary.seed(),
                summary.requests(),
                summary.longestStallMs(),
                summary.leaderChanges(),
                summary.objectives(),
                brief(summary.warnings()));
    }

    /** A status that outgrew what the API server stores would never show the run's end. */
    private static List<String> brief(List<String> warnings) {
        List<String> shown = new ArrayList<>(warnings.stream()
                .limit(MOST_WARNINGS)
                .map(Conditions::shortened)
                .toList());
        if (warnings.size() > shown.size()) {
            shown.add("The result has " + (warnings.size() - shown.size()) + " more warnings.");
        }
        return shown;
    }

    static Verdict passed(Summary summary) {
        if (summary.passed()) {
            return Verdict.yes("Passed", "safety held, and every objective was met");
        }
        if (summary.safety() != Summary.Safety.HELD) {
            String reason = summary.safety() == Summary.Safety.VIOLATED ? "SafetyViolated" : "SafetyUnknown";
            return Verdict.no(reason, Objects.toString(summary.safetyDetail(), "safety is " + summary.safety()));
        }
        if (summary.partial()) {
            return Verdict.no("Partial", "the run did not complete, so its figures cover only a part of it");
        }
        String missed = summary.objectives().stream()
                .filter(objective -> !objective.met())
                .map(objective -> objective.name() + " was " + Objects.toString(objective.value(), "not measured")
                        + ", against " + objective.limit())
                .collect(Collectors.joining("; "));
        return missed.isEmpty()
                ? Verdict.no("NotPassed", String.join("; ", summary.warnings()))
                : Verdict.no("ObjectiveMissed", missed);
    }

    /** To three decimals, which is a microsecond: kubectl prints every digit. */
    private static @Nullable Double rounded(@Nullable Double figure) {
        return figure == null ? null : Math.rint(figure * 1000) / 1000;
    }
}

package dev.faultline.model.status;

/** What one run means to its campaign. Spelled as users read them. */
public enum RunVerdict {
    Passed,
    /** It completed and safety held, but an objective was not met. */
    Missed,
    Violated,
    /** It broke off, or its safety is unknown. */
    Broken,
    /** It left no result that stands for its combination. Only a run in a cluster can. */
    Lost;

    public static RunVerdict of(Summary run) {
        return of(run.passed(), run.partial(), run.safety());
    }

    public static RunVerdict of(boolean passed, boolean partial, Summary.Safety safety) {
        if (safety == Summary.Safety.VIOLATED) {
            return Violated;
        }
        if (partial || safety == Summary.Safety.UNKNOWN) {
            return Broken;
        }
        return passed ? Passed : Missed;
    }
}

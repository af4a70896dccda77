package dev.faultline.model.control;

/** The labels and annotations by which the operator, the command and users find a run's objects in a cluster. */
public final class RunLabels {
    /** The Experiment's or the PerformanceCheck's name. A label holds its first 63 characters, and a volume claim's annotation all of it. */
    public static final String EXPERIMENT = "faultline.dev/experiment";

    /** Tells the runs of one name apart, and begins the name of each of their objects. */
    public static final String RUN = "faultline.dev/run";

    public static final String REPLICA = "faultline.dev/replica";
    public static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    public static final String OPERATOR = "faultline-operator";
    public static final String COMPONENT = "app.kubernetes.io/component";
    public static final String ORCHESTRATOR = "orchestrator";
    public static final String COORDINATOR = "coordinator";
    public static final String WORKER = "worker";
    public static final String RESULT = "result";

    /** A volume claim's annotation: the run's {@code spec.pods} as JSON, for a pod that reads the result. */
    public static final String PODS = "faultline.dev/pods";

    /** On a Campaign's runs: as {@link #RUN}, of the Campaign. As an annotation it holds the Campaign's name. */
    public static final String CAMPAIGN = "faultline.dev/campaign";

    /** An annotation of a Campaign's run: its folder in the result. */
    public static final String FOLDER = "faultline.dev/folder";

    /** An annotation of a Campaign's run: the Campaign with its schedules. */
    public static final String SNAPSHOT = "faultline.dev/snapshot";

    /** On the volume of a Campaign's run that has ended: its entry of {@code status.runs}, as JSON. */
    public static final String ENDED = "faultline.dev/ended";

    /** A volume claim's annotation: why a run without a duration ended unasked, which its own result cannot know. */
    public static final String CUT_OFF = "faultline.dev/cut-off";

    /** A volume claim's annotation: the kind of resource whose result it holds. */
    public static final String KIND = "faultline.dev/kind";

    /** A Campaign's annotation: what the names of its FaultSchedules have before those that its spec gives. */
    public static final String SCHEDULE_PREFIX = "faultline.dev/schedule-prefix";

    private static final int LONGEST_LABEL = 63;
    /** With the UID and a suffix, a pod's name still fits its host name. */
    private static final int LONGEST_STEM = 40;

    private static final int UID_DIGITS = 8;

    private RunLabels() {}

    /** The value of the label {@link #EXPERIMENT}. */
    public static String experiment(String name) {
        return shortened(name, LONGEST_LABEL);
    }

    /** The value of {@link #RUN} for the Experiment with this name and UID. */
    public static String run(String name, String uid) {
        return shortened(name.replace('.', '-'), LONGEST_STEM) + "-" + uid.substring(0, UID_DIGITS);
    }

    /** A resource's name that ends in {@code suffix}, and fits a label. */
    public static String suffixed(String name, String suffix) {
        return shortened(name, LONGEST_LABEL - 1 - suffix.length()) + "-" + suffix;
    }

    private static String shortened(String name, int length) {
        return name.substring(0, Math.min(name.length(), length)).replaceAll("[-.]+$", "");
    }
}

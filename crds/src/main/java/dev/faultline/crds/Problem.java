package dev.faultline.crds;

/** The values of {@code status.problem}, spelled as users read them. Each is also the reason of a condition. */
public enum Problem {
    ScheduleNotFound,
    InvalidSpec,
    /** The API server would not create a pod, the Secret or the volume claim. */
    CreationRefused,
    Unschedulable,
    ImagePullFailed,
    ContainerFailed,
    /** A pod does not start or does not go, and its status gives no cause. */
    PodStuck,
    DefinitionOutdated,
    OrchestratorUnreachable,
    /** The operator's last visit ended in an exception. */
    OperatorError,
    EditRefused,
    FaultFailed,
    OrchestratorLost,
    StoppedBeforeStart,
    RunFailed;

    /** Whether any field of a Pending experiment with this problem may change, so that its author can mend it. */
    public boolean mendedInSpec() {
        return this == InvalidSpec || this == CreationRefused || this == Unschedulable || this == ImagePullFailed;
    }
}

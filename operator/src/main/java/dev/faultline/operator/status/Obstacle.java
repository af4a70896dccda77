package dev.faultline.operator.status;

import dev.faultline.crds.Problem;
import dev.faultline.model.Names;
import dev.faultline.model.control.SpecUpdate;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.OperatorException;
import java.util.List;
import java.util.Objects;

/** A problem, with a message that gives its cause and its mend. */
public record Obstacle(Problem problem, String message) {
    public static final String APPLY_DEFINITIONS =
            "Helm does not upgrade definitions, so run: helm show crds CHART | kubectl apply --server-side --force-conflicts -f -";

    public static Obstacle missingSchedule(String name) {
        return new Obstacle(
                Problem.ScheduleNotFound,
                "spec.faultSchedule: this namespace has no FaultSchedule " + Names.quote(name)
                        + "; create it, or correct the name");
    }

    public static Obstacle nameTaken(String kind, String name) {
        return new Obstacle(
                Problem.CreationRefused,
                kind + " " + name
                        + " exists and is not this run's; delete the resource and create it again, which gives the run other names");
    }

    /** Adds a mend to the API server's own answer. */
    public static Obstacle creationRefused(String answer) {
        String mend;
        if (answer.contains("violates PodSecurity") && answer.contains("\"vmi\"")) {
            mend =
                    "the VMI sidecar runs as root: label the namespace pod-security.kubernetes.io/enforce=privileged, or remove spec.vmi.enabled and the memory faults";
        } else if (answer.contains("violates PodSecurity")) {
            mend =
                    "the netem container needs NET_ADMIN: set spec.network.engine to userspace, which needs no privilege,"
                            + " or label the namespace pod-security.kubernetes.io/enforce=privileged";
        } else if (answer.contains("quota")) {
            mend = "raise the quota, or set spec.pods.resources and the chart's runs.orchestratorResources to fit it";
        } else {
            mend = "correct spec.pods, or the policy that refuses it";
        }
        return new Obstacle(Problem.CreationRefused, answer + "; " + mend);
    }

    public static Obstacle outdatedDefinition(String kind, List<String> gaps) {
        String more = gaps.size() == 1 ? "" : " and " + (gaps.size() - 1) + " more";
        return new Obstacle(
                Problem.DefinitionOutdated,
                "the cluster's definition of " + kind + " is older than the operator, and lacks " + gaps.getFirst()
                        + more + "; " + APPLY_DEFINITIONS);
    }

    /** The SDK wraps what a reconciler throws. */
    public static Obstacle operatorError(Exception failure) {
        Throwable cause = failure instanceof OperatorException
                ? Objects.requireNonNullElse(failure.getCause(), failure)
                : failure;
        String what = cause instanceof KubernetesClientException refused && refused.getStatus() != null
                ? refused.getStatus().getMessage()
                : cause.toString();
        return new Obstacle(Problem.OperatorError, "the operator failed, and keeps trying (its log has more): " + what);
    }

    public static Obstacle unreadable(String field) {
        return new Obstacle(
                Problem.InvalidSpec,
                Objects.toString(SpecUpdate.refusalOf(field).getMessage()));
    }

    /** For a Campaign's run, whose image no edit and no upgrade changes. */
    Obstacle inACampaign() {
        String mend = " (a campaign keeps its image: for another, delete the Campaign and create it again)";
        return problem == Problem.ImagePullFailed ? new Obstacle(problem, message + mend) : this;
    }

    /** For a run whose spec has been accepted, and is fixed. */
    public Obstacle afterAcceptance() {
        String mend = " (to change the spec now, delete the resource and create it again)";
        return problem.mendedInSpec() ? new Obstacle(problem, message + mend) : this;
    }
}

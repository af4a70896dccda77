package dev.faultline.operator.desired;

import dev.faultline.model.control.RunLabels;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;

/** Names and marks the objects of one run. A new Experiment of the same name shares none with the old one. */
public final class RunIdentity {
    private final HasMetadata experiment;
    private final String run;

    /** Takes an Experiment, a PerformanceCheck or a Campaign. */
    public RunIdentity(HasMetadata experiment) {
        this.experiment = experiment;
        this.run = RunLabels.run(experimentName(), experiment.getMetadata().getUid());
    }

    public String experimentName() {
        return experiment.getMetadata().getName();
    }

    /** The value of the label {@link RunLabels#RUN}. */
    public String id() {
        return run;
    }

    HasMetadata resource() {
        return experiment;
    }

    public String uid() {
        return experiment.getMetadata().getUid();
    }

    public String namespace() {
        return experiment.getMetadata().getNamespace();
    }

    public String orchestrator() {
        return run + "-orchestrator";
    }

    public String replica(int id) {
        return run + "-replica-" + id;
    }

    public String generator(int number) {
        return run + "-generator-" + number;
    }

    public String coordinator() {
        return run + "-coordinator";
    }

    /** With a worker's index it still fits a host name. */
    String workers(String coordinatorUid) {
        return run + "-job-" + coordinatorUid.substring(0, 5);
    }

    public String secret() {
        return run + "-secret";
    }

    public String volume() {
        return run + "-result";
    }

    public boolean includes(HasMetadata object) {
        return run.equals(object.getMetadata().getLabels().get(RunLabels.RUN));
    }

    /** Of an object that the Experiment owns, so that Kubernetes deletes it even while the operator is down. */
    ObjectMetaBuilder metadata(String name, String component) {
        return new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(namespace())
                .addToLabels("app.kubernetes.io/name", "faultline")
                .addToLabels(RunLabels.MANAGED_BY, RunLabels.OPERATOR)
                .addToLabels(RunLabels.COMPONENT, component)
                .addToLabels(RunLabels.EXPERIMENT, RunLabels.experiment(experimentName()))
                .addToLabels(RunLabels.RUN, run)
                .withOwnerReferences(new OwnerReferenceBuilder()
                        .withApiVersion(experiment.getApiVersion())
                        .withKind(experiment.getKind())
                        .withName(experimentName())
                        .withUid(uid())
                        .withController(true)
                        .withBlockOwnerDeletion(true)
                        .build());
    }
}

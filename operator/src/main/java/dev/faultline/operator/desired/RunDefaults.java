package dev.faultline.operator.desired;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceRequirements;

/** The chart's {@code runs} values: what an Experiment does not say about its pods. */
public record RunDefaults(
        String image,
        String imagePullPolicy,
        ResourceRequirements replicaResources,
        ResourceRequirements orchestratorResources,
        String volumeSize,
        String storageClass,
        Vmi vmi,
        boolean scrapeAnnotations) {

    /** On the orchestrator's pod: the chart's image as the run began. */
    static final String IMAGE_ANNOTATION = "faultline.dev/chart-image";

    /** So that a pod which is replaced after an upgrade has sidecars of its orchestrator's version. */
    public RunDefaults keptFor(Pod orchestrator) {
        return new RunDefaults(
                orchestrator.getMetadata().getAnnotations().getOrDefault(IMAGE_ANNOTATION, image),
                imagePullPolicy,
                replicaResources,
                orchestratorResources,
                volumeSize,
                storageClass,
                vmi,
                scrapeAnnotations);
    }

    /** Custom replicas have an Experiment's own image or JVM options */
    public record Vmi(VmiMode mode, boolean allowCustomReplicas) {}

    /** Spelled as in the chart. */
    public enum VmiMode {
        privileged,
        capabilities,
        forbidden
    }
}

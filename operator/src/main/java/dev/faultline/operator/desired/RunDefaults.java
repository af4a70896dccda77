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

    /** On an orchestrator's pod, and on a Campaign's run: the chart's image as the run or the campaign began. */
    public static final String IMAGE_ANNOTATION = "faultline.dev/chart-image";

    /** Beside it on a Campaign's run. */
    public static final String SEAL_ANNOTATION = "faultline.dev/chart-image-seal";

    /** So that a pod which is replaced after an upgrade has sidecars of its orchestrator's version. */
    public RunDefaults keptFor(Pod orchestrator) {
        return withImage(orchestrator.getMetadata().getAnnotations().getOrDefault(IMAGE_ANNOTATION, image));
    }

    public RunDefaults withImage(String kept) {
        return new RunDefaults(
                kept,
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

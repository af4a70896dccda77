package dev.faultline.operator.desired;

import io.fabric8.kubernetes.api.model.ResourceRequirements;

/** The chart's {@code runs} values: what an Experiment does not say about its pods. */
public record RunDefaults(
        String image,
        String imagePullPolicy,
        ResourceRequirements replicaResources,
        ResourceRequirements orchestratorResources,
        String volumeSize,
        String storageClass,
        boolean scrapeAnnotations) {}

package dev.faultline.core;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.Parameters;
import dev.faultline.model.plan.ExperimentPlan;

/** An experiment with its plug-ins loaded and their parameters parsed. */
public record Deployment(
        ExperimentPlan plan,
        AlgorithmProvider<?> algorithm,
        Parameters algorithmParameters,
        ApplicationProvider application,
        Parameters applicationParameters) {}

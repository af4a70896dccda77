package dev.faultline.crds;

import dev.faultline.model.spec.ExperimentSpec;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** One run of an algorithm under load and faults. */
@Group("faultline.dev")
@Version("v1alpha1")
public final class Experiment extends CustomResource<ExperimentSpec, ExperimentStatus> implements Namespaced {
    private static final long serialVersionUID = 1;
}

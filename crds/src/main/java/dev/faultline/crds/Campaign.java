package dev.faultline.crds;

import dev.faultline.model.spec.CampaignSpec;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** An Experiment for every combination of some values. */
@Group("faultline.dev")
@Version("v1alpha1")
public final class Campaign extends CustomResource<CampaignSpec, CampaignStatus> implements Namespaced {
    private static final long serialVersionUID = 1;
}

package dev.faultline.operator.desired;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.faultline.model.control.RunLabels;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.Map;

/** A run's Secret and its result volume. */
public final class RunStorage {

    private RunStorage() {}

    /**
     * People read the entry {@code secret}. Pods read the one named after the UID, so that they never get the content of
     * a Secret that merely has this name.
     */
    public static Secret secret(RunIdentity run, String value) {
        return new SecretBuilder()
                .withMetadata(run.metadata(run.secret(), "secret").build())
                .withImmutable(true)
                .withStringData(Map.of("secret", value, run.uid(), value))
                .build();
    }

    /** Owned until its {@link #release}, so that an Experiment that never ran leaves no empty volume behind. */
    public static PersistentVolumeClaim volume(RunIdentity run, RunDefaults defaults) {
        return new PersistentVolumeClaimBuilder()
                .withMetadata(CampaignRuns.placed(
                                run.metadata(run.volume(), RunLabels.RESULT),
                                run.resource().getMetadata())
                        .addToAnnotations(RunLabels.KIND, run.resource().getKind())
                        .addToAnnotations(RunLabels.EXPERIMENT, run.experimentName())
                        .build())
                .withNewSpec()
                .withAccessModes("ReadWriteOnce")
                // An empty name would ask for no class at all, not for the default one.
                .withStorageClassName(defaults.storageClass().isEmpty() ? null : defaults.storageClass())
                .withNewResources()
                .addToRequests("storage", new Quantity(defaults.volumeSize()))
                .endResources()
                .endSpec()
                .build();
    }

    /** The merge patch that lets the volume outlive its Experiment, and records what a pod needs to read it. */
    public static String release(RunPods pods) {
        ObjectNode patch = new ObjectMapper().createObjectNode();
        patch.putObject("metadata")
                .putNull("ownerReferences")
                .putObject("annotations")
                .put(RunLabels.PODS, pods.settings());
        return patch.toString();
    }
}

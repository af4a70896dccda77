package dev.faultline.operator;

import dev.faultline.operator.desired.RunDefaults;
import dev.faultline.operator.desired.RunIdentity;
import dev.faultline.operator.desired.RunPods;
import dev.faultline.operator.desired.RunStorage;
import dev.faultline.operator.status.Obstacle;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable.Validation;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes the objects of one run on the API server. Each write may be repeated. */
final class RunObjects {
    private static final int UNPROCESSABLE = 422;
    private final KubernetesClient client;
    private final RunIdentity run;

    /** The API server has answered, and would not create an object. */
    static final class Refused extends Exception {
        private static final long serialVersionUID = 1;

        private final transient Obstacle obstacle;

        private Refused(Obstacle obstacle) {
            this(obstacle, null);
        }

        private Refused(Obstacle obstacle, @Nullable KubernetesClientException answer) {
            super(obstacle.message(), answer);
            this.obstacle = obstacle;
        }

        Obstacle obstacle() {
            return obstacle;
        }

        /** The answer, if the object breaks its schema, so that it will never be admitted. */
        Optional<String> invalidity() {
            return getCause() instanceof KubernetesClientException answer && answer.getCode() == UNPROCESSABLE
                    ? Optional.of(answer.getStatus().getMessage())
                    : Optional.empty();
        }
    }

    RunObjects(KubernetesClient client, RunIdentity run) {
        this.client = client;
        this.run = run;
    }

    void create(HasMetadata object) throws Refused {
        create(object, false);
    }

    /** Asks whether the object would be admitted. */
    void rehearse(HasMetadata object) throws Refused {
        create(object, true);
    }

    void createSecret(String value) throws Refused {
        create(RunStorage.secret(run, value));
    }

    /** Looks first, because a quota that the claim has filled would refuse its repetition. */
    void createVolume(RunDefaults defaults) throws Refused {
        PersistentVolumeClaim volume = RunStorage.volume(run, defaults);
        if (!exists(volume)) {
            create(volume);
        }
    }

    void releaseVolume(RunPods pods) {
        client.persistentVolumeClaims()
                .inNamespace(run.namespace())
                .withName(run.volume())
                .patch(PatchContext.of(PatchType.JSON_MERGE), RunStorage.release(pods));
    }

    /** A run that never started may have no volume. */
    void annotateVolume(String name, String value) {
        var volume =
                client.persistentVolumeClaims().inNamespace(run.namespace()).withName(run.volume());
        if (Optional.ofNullable(volume.get()).filter(run::includes).isPresent()) {
            volume.patch(
                    PatchContext.of(PatchType.JSON_MERGE),
                    client.getKubernetesSerialization()
                            .asJson(Map.of("metadata", Map.of("annotations", Map.of(name, value)))));
        }
    }

    /** Whether the resource still exists, and is not being deleted. */
    boolean isWanted(HasMetadata resource) {
        HasMetadata found = client.resource(resource).get();
        return found != null && run.uid().equals(found.getMetadata().getUid()) && !found.isMarkedForDeletion();
    }

    void delete(HasMetadata object) {
        if (!object.isMarkedForDeletion()) {
            client.resource(object).delete();
        }
    }

    private void create(HasMetadata object, boolean dryRun) throws Refused {
        try {
            client.resource(object)
                    .dryRun(dryRun)
                    .fieldValidation(Validation.STRICT)
                    .create();
        } catch (KubernetesClientException e) {
            if (e.getStatus() == null) {
                throw e;
            }
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw new Refused(Obstacle.creationRefused(e.getStatus().getMessage()), e);
            }
            // The operator may not read Secrets. No pod takes anything from one that is not the run's.
            if (!(object instanceof Secret)) {
                exists(object);
            }
        }
    }

    /** An object that has the name, and is not this run's, is neither used nor changed. */
    private boolean exists(HasMetadata object) throws Refused {
        HasMetadata found = client.resource(object).get();
        if (found != null && !run.includes(found)) {
            throw new Refused(
                    Obstacle.nameTaken(object.getKind(), object.getMetadata().getName()));
        }
        return found != null;
    }
}

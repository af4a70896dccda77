package dev.faultline.cli.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.faultline.model.control.RunLabels;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;

/** A pod without privileges that mounts a run's volume. It is deleted on close, and on Ctrl-C. */
final class ReaderPod implements AutoCloseable {
    /** It stops by itself should the command be killed. */
    private static final String MANIFEST = """
            {"apiVersion": "v1", "kind": "Pod",
             "metadata": {"labels": {"app.kubernetes.io/name": "faultline", "app.kubernetes.io/component": "fetch"}},
             "spec": {
               "restartPolicy": "Never", "terminationGracePeriodSeconds": 0,
               "automountServiceAccountToken": false, "enableServiceLinks": false,
               "securityContext": {"runAsNonRoot": true, "runAsUser": 1000, "runAsGroup": 1000, "fsGroup": 1000,
                                   "seccompProfile": {"type": "RuntimeDefault"}},
               "containers": [{
                 "name": "fetch", "command": ["sleep", "14400"], "imagePullPolicy": "IfNotPresent",
                 "env": [{"name": "FAULTLINE_OUT", "value": "/results/run"}],
                 "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"cpu": "1", "memory": "1Gi"}},
                 "securityContext": {"allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true,
                                     "capabilities": {"drop": ["ALL"]}},
                 "volumeMounts": [{"name": "result", "mountPath": "/results"}, {"name": "tmp", "mountPath": "/tmp"}]}],
               "volumes": [{"name": "result", "persistentVolumeClaim": {}}, {"name": "tmp", "emptyDir": {}}]}}
            """;

    private final Kubectl kubectl;
    private final StoredRun run;
    private final String name;
    private final Consumer<String> messages;
    private final Thread onInterrupt = new Thread(this::delete);

    ReaderPod(Kubectl kubectl, StoredRun run, Consumer<String> messages) {
        this.kubectl = kubectl;
        this.run = run;
        this.name = run.id() + "-fetch-" + UUID.randomUUID().toString().substring(0, 6);
        this.messages = messages;
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    /** Takes only the image and the placement from the claim, whose annotation must not be able to grant anything. */
    static JsonNode manifest(String name, StoredRun run) throws IOException {
        var json = new ObjectMapper();
        var pods = (ObjectNode) json.readTree(run.pods());
        JsonNode pod = json.readTree(MANIFEST);
        pod.withObject("/metadata").put("name", name);
        pod.withObject("/metadata/labels").put(RunLabels.RUN, run.id());
        pod.withObject("/spec/containers/0").put("image", pods.path("image").asText());
        pod.withObject("/spec/volumes/0/persistentVolumeClaim").put("claimName", run.claim());
        pod.withObject("/spec").setAll(pods.retain("nodeSelector", "tolerations", "imagePullSecrets"));
        return pod;
    }

    /** Saves the result as a zip file. The run's own image first finishes a result that was cut off. */
    void export(Path zip) throws IOException, InterruptedException {
        kubectl.create(manifest(name, run));
        try {
            kubectl.run("wait", "--for=condition=Ready", "--timeout=3m", "pod/" + name);
        } catch (Kubectl.Failure e) {
            throw new IOException(
                    "the pod that reads the result did not start:\n" + kubectl.run("events", "--for=pod/" + name), e);
        }
        kubectl.save(zip, "exec", name, "--container=fetch", "--", "/opt/faultline/bin/orchestrator", "export");
    }

    @Override
    public void close() {
        delete();
        try {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        } catch (IllegalStateException _) {
            // Ctrl-C has started the hook already.
        }
    }

    private void delete() {
        try {
            kubectl.delete("pod/" + name);
        } catch (IOException | InterruptedException e) {
            messages.accept("could not delete pod " + name + ": " + e.getMessage());
        }
    }
}

package dev.faultline.operator.desired;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The containers of a run. Only netem here has a privilege, and it never runs an image that an Experiment names. */
final class Containers {
    static final int HTTP_PORT = 8080;
    static final int CONTROL_PORT = 7000;
    static final int NETEM_PORT = 7002;
    static final long USER = 1000;
    static final String RESULT_VOLUME = "result";
    static final String STORAGE_VOLUME = "storage";
    static final String NETEM = "netem";
    static final String TMP_VOLUME = "tmp";

    private static final int REPLICATION_PORT = 7001;
    private static final int STARTUP_SECONDS = 300;
    private static final String BIN = "/opt/faultline/bin/";
    private static final EnvVar POD_IP = podField("POD_IP", "status.podIP");

    private Containers() {}

    static ContainerBuilder orchestrator(RunIdentity run, String image, RunDefaults defaults) {
        return server("orchestrator", run, image, defaults)
                .withCommand(BIN + "orchestrator")
                .addToEnv(variable("OUT", "/results/run"), variable("NAMESPACE", run.namespace()))
                .addToPorts(port("control", CONTROL_PORT))
                .addToVolumeMounts(mount(RESULT_VOLUME, "/results"))
                .withResources(defaults.orchestratorResources());
    }

    static ContainerBuilder replica(
            RunIdentity run, String image, RunDefaults defaults, int id, String orchestrator, List<String> jvmOptions) {

        return server("replica", run, image, defaults)
                .withCommand(BIN + "supervisor")
                .addToEnv(
                        variable("REPLICA", String.valueOf(id)),
                        variable("ORCHESTRATOR", orchestrator),
                        variable("STORAGE", "/storage"),
                        variable("JVM_OPTIONS", String.join("\n", jvmOptions)),
                        podField("NODE", "spec.nodeName"),
                        POD_IP)
                .addToPorts(port("replication", REPLICATION_PORT))
                .addToVolumeMounts(mount(STORAGE_VOLUME, "/storage"));
    }

    /** Makes an orchestrator wait for the netem containers, and choose its engine by their answers. */
    static void expectNetem(ContainerBuilder orchestrator) {
        orchestrator
                .addToEnv(variable("NETEM_PORT", String.valueOf(NETEM_PORT)))
                .addToPorts(port(NETEM, NETEM_PORT));
    }

    /**
     * A native sidecar. It is root because Kubernetes gives an added capability to no other user.
     *
     * @param replica the pod's node; empty in the orchestrator's pod, where it shapes the links from the clients
     * @param guaranteed its requests equal its limits, which slows its start, so that the pod can have cores of its own
     */
    static Container netem(
            RunIdentity run, RunDefaults defaults, OptionalInt replica, String orchestrator, boolean guaranteed) {
        var limits = Map.of("cpu", new Quantity(guaranteed ? "250m" : "1"), "memory", new Quantity("128Mi"));
        return new ContainerBuilder()
                .withName(NETEM)
                .withImage(defaults.image())
                .withImagePullPolicy(defaults.imagePullPolicy())
                .withRestartPolicy("Always")
                .withCommand(BIN + "netem")
                .withEnv(secret(run), POD_IP, variable("ORCHESTRATOR", orchestrator))
                .addAllToEnv(replica.stream()
                        .mapToObj(id -> variable("REPLICA", String.valueOf(id)))
                        .toList())
                .withVolumeMounts(mount(NETEM, "/tmp"))
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .withNewResources()
                .withRequests(guaranteed ? limits : Map.of("cpu", new Quantity("10m"), "memory", new Quantity("48Mi")))
                .withLimits(limits)
                .endResources()
                .withSecurityContext(confined()
                        .withRunAsNonRoot(false)
                        .withRunAsUser(0L)
                        .editCapabilities()
                        .withAdd("NET_ADMIN")
                        .endCapabilities()
                        .build())
                .build();
    }

    static Container coordinator(RunIdentity run, String image, RunDefaults defaults) {
        return server("coordinator", run, image, defaults)
                .withCommand(BIN + "orchestrator", "coordinate")
                .addToEnv(variable("OUT", "/results/run"))
                .addToVolumeMounts(mount(RESULT_VOLUME, "/results"))
                .withResources(defaults.orchestratorResources())
                .build();
    }

    /** It only makes requests, so it has no port to probe. */
    static ContainerBuilder worker(RunIdentity run, String image, RunDefaults defaults, URI coordinator) {
        return server("worker", run, image, defaults)
                .withCommand(BIN + "orchestrator", "work")
                .addToEnv(variable("COORDINATOR", coordinator.toString()))
                .withPorts(List.of())
                .withStartupProbe(null);
    }

    /** It only dials, so it has no port to probe. */
    static Container generator(RunIdentity run, String image, RunDefaults defaults, int number, String orchestrator) {
        return server("generator", run, image, defaults)
                .withCommand(BIN + "generator")
                .addToEnv(variable("GENERATOR", String.valueOf(number)), variable("ORCHESTRATOR", orchestrator))
                .withPorts(List.of())
                .withStartupProbe(null)
                .withResources(defaults.orchestratorResources())
                .build();
    }

    /** Probed only until it answers: a liveness probe would kill what a heavy load has merely slowed. */
    private static ContainerBuilder server(String name, RunIdentity run, String image, RunDefaults defaults) {
        return new ContainerBuilder()
                .withName(name)
                .withImage(image)
                .withImagePullPolicy(defaults.imagePullPolicy())
                .withEnv(secret(run))
                .withPorts(port("http", HTTP_PORT))
                .withVolumeMounts(mount(TMP_VOLUME, "/tmp"))
                .withStartupProbe(startup()
                        .withNewHttpGet()
                        .withPath("/healthz")
                        .withNewPort(HTTP_PORT)
                        .endHttpGet()
                        .build())
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .withSecurityContext(confined().build());
    }

    private static EnvVar secret(RunIdentity run) {
        return new EnvVarBuilder()
                .withName("FAULTLINE_SECRET")
                .withNewValueFrom()
                .withNewSecretKeyRef(run.uid(), run.secret(), false)
                .endValueFrom()
                .build();
    }

    private static EnvVar podField(String name, String path) {
        return new EnvVarBuilder()
                .withName("FAULTLINE_" + name)
                .withNewValueFrom()
                .withNewFieldRef("v1", path)
                .endValueFrom()
                .build();
    }

    private static ProbeBuilder startup() {
        return new ProbeBuilder().withPeriodSeconds(1).withTimeoutSeconds(5).withFailureThreshold(STARTUP_SECONDS);
    }

    private static SecurityContextBuilder confined() {
        return new SecurityContextBuilder()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities();
    }

    /** The kubelet would expand {@code $(NAME)} in the value. */
    private static EnvVar variable(String name, String value) {
        return new EnvVar("FAULTLINE_" + name, value.replace("$", "$$"), null);
    }

    private static ContainerPort port(String name, int number) {
        return new ContainerPortBuilder()
                .withName(name)
                .withContainerPort(number)
                .build();
    }

    private static VolumeMount mount(String volume, String path) {
        return new VolumeMountBuilder().withName(volume).withMountPath(path).build();
    }
}

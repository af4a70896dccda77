package dev.faultline.operator.desired;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.faultline.crds.Experiment;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.model.BadInput;
import dev.faultline.model.Quantities;
import dev.faultline.model.control.RunLabels;
import dev.faultline.model.planning.PodsPlanner;
import dev.faultline.model.spec.ExperimentSpec;
import dev.faultline.model.spec.PodsSpec;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The pods of a run. Building one throws {@link BadInput} if the spec has a value that it cannot use. */
public final class RunPods {
    /** After the drain, for collecting the replicas' evidence and writing the result. Pods exit as soon as they can. */
    private static final Duration WIND_UP = Duration.ofMinutes(2);

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .defaultPropertyInclusion(JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, null))
            .build();

    private final RunIdentity run;
    private final RunDefaults defaults;
    private final PodsSpec pods;
    private final String image;
    private final boolean netem;
    private final boolean vmi;
    private final @Nullable String drain;

    public RunPods(Experiment experiment, Optional<FaultSchedule> schedule, RunDefaults defaults) {
        this(new RunIdentity(experiment), experiment.getSpec(), schedule, defaults);
    }

    RunPods(RunIdentity run, ExperimentSpec spec, Optional<FaultSchedule> schedule, RunDefaults defaults) {
        this.run = run;
        this.defaults = defaults;
        this.pods = Objects.requireNonNullElse(spec.pods(), new PodsSpec(null, null, null, null, null, null, null));
        this.image = Objects.requireNonNullElse(pods.image(), defaults.image());
        this.drain = spec.drain();
        this.vmi = spec.wantsVmi(schedule.map(FaultSchedule::getSpec).orElse(null));
        this.netem =
                spec.network() == null || !"userspace".equals(spec.network().engine());
    }

    /** {@code spec.pods} with its image filled in, as JSON. */
    String settings() {
        return JSON.<ObjectNode>valueToTree(pods).put("image", image).toString();
    }

    /** Whether {@code spec.pods} or the need for a sidecar has changed since this orchestrator pod was made. */
    public boolean outdates(Pod orchestrator) {
        boolean hasNetem = orchestrator.getSpec().getInitContainers().stream()
                .anyMatch(container -> Containers.NETEM.equals(container.getName()));
        return hasNetem != netem
                || vmi != hasVmi(orchestrator)
                || !settings()
                        .equals(orchestrator.getMetadata().getAnnotations().get(RunLabels.PODS));
    }

    private static boolean hasVmi(Pod orchestrator) {
        return Boolean.parseBoolean(orchestrator.getMetadata().getAnnotations().get(VmiSidecar.ANNOTATION));
    }

    public Pod orchestrator() {
        ObjectMetaBuilder metadata = run.metadata(run.orchestrator(), RunLabels.ORCHESTRATOR)
                .addToAnnotations(RunLabels.PODS, settings())
                .addToAnnotations(RunDefaults.IMAGE_ANNOTATION, defaults.image())
                .addToAnnotations(VmiSidecar.ANNOTATION, String.valueOf(vmi));
        if (defaults.scrapeAnnotations()) {
            metadata.addToAnnotations("prometheus.io/scrape", "true")
                    .addToAnnotations("prometheus.io/port", String.valueOf(Containers.HTTP_PORT))
                    .addToAnnotations("prometheus.io/path", "/metrics");
        }
        Volume result = new VolumeBuilder()
                .withName(Containers.RESULT_VOLUME)
                .withNewPersistentVolumeClaim(run.volume(), false)
                .build();
        ContainerBuilder orchestrator = Containers.orchestrator(run, image, defaults);
        PodSpecBuilder spec = common().addToVolumes(result);

        if (netem) {
            Containers.expectNetem(orchestrator);
            addNetem(spec, OptionalInt.empty(), "localhost", limitsOrchestrator());
        }
        return new PodBuilder()
                .withMetadata(metadata.build())
                .withSpec(spec.withContainers(orchestrator.build()).build())
                .build();
    }

    /**
     * The orchestrator's address needs no Service: its pod is never replaced once replicas exist. Its image is the run's,
     * whatever the chart has been upgraded to since.
     */
    public Pod replica(int id, Pod orchestrator) {
        return replica(id, orchestrator.getStatus().getPodIP(), imageOf(orchestrator), hasVmi(orchestrator));
    }

    public Pod replica(int id, String orchestratorIp) {
        return replica(id, orchestratorIp, image, vmi);
    }

    private Pod replica(int id, String orchestratorIp, String runImage, boolean withVmi) {
        String control = authority(orchestratorIp, Containers.CONTROL_PORT);
        ContainerBuilder replica = Containers.replica(
                run, runImage, defaults, id, control, Objects.requireNonNullElse(pods.jvmOptions(), List.of()));
        replica.withResources(resources());
        PodSpecBuilder spec = common().addToVolumes(emptyDir(Containers.STORAGE_VOLUME));
        if (netem) {
            boolean limited = pods.resources() != null && pods.resources().limits() != null;
            addNetem(spec, OptionalInt.of(id), orchestratorIp, limited);
        }
        spreadOverNodes(spec);
        PodSpec plain = spec.withContainers(replica.build()).build();
        return new PodBuilder()
                .withMetadata(run.metadata(run.replica(id), "replica")
                        .addToLabels(RunLabels.REPLICA, String.valueOf(id))
                        .addToAnnotations("kubectl.kubernetes.io/default-container", "replica")
                        .build())
                .withSpec(withVmi ? new VmiSidecar(defaults, pods).addTo(plain) : plain)
                .build();
    }

    /** Only a preference, so that one node is enough. An affinity to or against pods is the user's own choice. */
    private void spreadOverNodes(PodSpecBuilder replica) {
        Affinity affinity = replica.buildAffinity();
        if (affinity == null || (affinity.getPodAffinity() == null && affinity.getPodAntiAffinity() == null)) {
            replica.addNewTopologySpreadConstraint()
                    .withTopologyKey("kubernetes.io/hostname")
                    .withMaxSkew(1)
                    .withWhenUnsatisfiable("ScheduleAnyway")
                    .withNewLabelSelector()
                    .withMatchLabels(Map.of(RunLabels.RUN, run.id(), RunLabels.COMPONENT, "replica"))
                    .endLabelSelector()
                    .endTopologySpreadConstraint();
        }
    }

    /** A load generator beside the orchestrator's own, whose image and resources it has. */
    public Pod generator(int number, int replicas, Pod orchestrator) {
        String orchestratorIp = orchestrator.getStatus().getPodIP();
        PodSpecBuilder spec = common().withContainers(Containers.generator(
                run, imageOf(orchestrator), defaults, number, authority(orchestratorIp, Containers.CONTROL_PORT)));
        if (netem) {
            addNetem(spec, OptionalInt.of(replicas + number), orchestratorIp, limitsOrchestrator());
        }
        return new PodBuilder()
                .withMetadata(run.metadata(run.generator(number), "generator")
                        .addToAnnotations("kubectl.kubernetes.io/default-container", "generator")
                        .build())
                .withSpec(spec.build())
                .build();
    }

    private boolean limitsOrchestrator() {
        return !defaults.orchestratorResources().getLimits().isEmpty();
    }

    private static String imageOf(Pod orchestrator) {
        return orchestrator.getSpec().getContainers().getFirst().getImage();
    }

    private void addNetem(PodSpecBuilder pod, OptionalInt replica, String orchestratorHost, boolean guaranteed) {
        String orchestrator = authority(orchestratorHost, Containers.NETEM_PORT);
        pod.addToInitContainers(Containers.netem(run, defaults, replica, orchestrator, guaranteed))
                .addToVolumes(emptyDir(Containers.NETEM));
    }

    /** Where a running orchestrator pod serves its API. */
    public static URI api(Pod orchestrator) {
        return URI.create("http://" + authority(orchestrator.getStatus().getPodIP(), Containers.HTTP_PORT));
    }

    String image() {
        return image;
    }

    /** Of a replica, or of a check's worker. */
    ResourceRequirements resources() {
        PodsPlanner.check(pods);
        return pods.resources() == null
                ? defaults.replicaResources()
                : JSON.convertValue(pods.resources(), ResourceRequirements.class);
    }

    PodSpecBuilder common() {
        PodsPlanner.check(pods);
        var spec = new PodSpecBuilder()
                .withRestartPolicy("Always")
                .withTerminationGracePeriodSeconds(drain().plus(WIND_UP).toSeconds())
                // As PID 1, a process would lose a SIGTERM that came before its handler, and sit out the grace period.
                .withShareProcessNamespace(true)
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(Containers.USER)
                .withRunAsGroup(Containers.USER)
                .withFsGroup(Containers.USER)
                .withNewSeccompProfile(null, "RuntimeDefault")
                .endSecurityContext()
                .withVolumes(emptyDir(Containers.TMP_VOLUME))
                .withNodeSelector(pods.nodeSelector());
        if (pods.affinity() != null) {
            spec.withAffinity(JSON.convertValue(pods.affinity(), Affinity.class));
        }
        if (pods.tolerations() != null) {
            spec.withTolerations(JSON.convertValue(pods.tolerations(), Toleration[].class));
        }
        if (pods.imagePullSecrets() != null) {
            spec.withImagePullSecrets(JSON.convertValue(pods.imagePullSecrets(), LocalObjectReference[].class));
        }
        return spec;
    }

    /** The default drain is short enough to fit into the wind-up. */
    private Duration drain() {
        try {
            return drain == null ? Duration.ZERO : Quantities.parseDuration(drain);
        } catch (BadInput e) {
            throw e.at("spec.drain");
        }
    }

    private static Volume emptyDir(String name) {
        return new VolumeBuilder()
                .withName(name)
                .withNewEmptyDir()
                .endEmptyDir()
                .build();
    }

    private static String authority(String ip, int port) {
        return (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + port;
    }
}

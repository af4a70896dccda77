package dev.faultline.operator;

import dev.faultline.crds.Campaign;
import dev.faultline.crds.Experiment;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.crds.PerformanceCheck;
import dev.faultline.model.planning.Planner;
import dev.faultline.operator.desired.RunDefaults;
import dev.faultline.operator.status.Obstacle;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/** Starts and stops the SDK's operator with Quarkus, which is ready while its watches are. */
@Singleton
@Readiness
final class OperatorLifecycle implements HealthCheck {
    private static final Logger LOG = Logger.getLogger(OperatorLifecycle.class);
    private static final Duration POLL = Duration.ofSeconds(2);

    private final KubernetesClient client;
    private final Operator operator;
    private final Set<String> namespaces;
    private final Set<Class<?>> undefined = new HashSet<>();

    /**
     * @param runs the chart's {@code runs} values, as JSON
     * @param keySecret the name of the Secret that holds the operator's key
     */
    OperatorLifecycle(
            KubernetesClient client,
            MeterRegistry registry,
            @ConfigProperty(name = "faultline.runs") String runs,
            @ConfigProperty(name = "faultline.key-secret") String keySecret,
            @ConfigProperty(name = "faultline.namespaces") Optional<List<String>> watchNamespaces) {
        namespaces = WatchedNamespaces.usable(watchNamespaces.orElse(List.of()), client);
        this.client = client;
        RunDefaults defaults = client.getKubernetesSerialization().unmarshal(runs, RunDefaults.class);
        operator = new Operator(settings -> settings.withKubernetesClient(client)
                .withCloseClientOnStop(false)
                // However many orchestrators do not answer, no other resource waits for a thread.
                .withExecutorService(Executors.newVirtualThreadPerTaskExecutor())
                .withMetrics(new ReconcileMetrics(registry)));
        registry.gauge("faultline.operator.watches.healthy", operator, watching -> isHealthy(watching) ? 1 : 0);
        RunSecrets secrets = RunSecrets.keptIn(keySecret, client);
        var orchestrators = new OrchestratorClient(secrets);
        var images = new CampaignImages(defaults, secrets);
        InstantSource clock = InstantSource.system();
        var definitions = new ServedDefinitions(client::raw, Thread::startVirtualThread, clock);
        definitions.lookIfDue();
        register(
                new ExperimentReconciler(images, orchestrators, definitions, clock),
                Experiment.class,
                FaultSchedule.class);
        register(
                new CheckReconciler(defaults, orchestrators, definitions, clock),
                PerformanceCheck.class,
                FaultSchedule.class);
        register(
                new CampaignReconciler(images, definitions, clock, Planner::randomSeed),
                Campaign.class,
                Experiment.class,
                FaultSchedule.class);
    }

    /** A kind that is new in an upgrade has no definition yet, and a watch on it would keep all others from starting. */
    private <R extends HasMetadata> void register(Reconciler<R> reconciler, Class<?>... kinds) {
        List<Class<?>> missing =
                Stream.of(kinds).filter(kind -> !isDefined(kind)).toList();
        undefined.addAll(missing);
        if (missing.isEmpty()) {
            operator.register(reconciler, settings -> settings.settingNamespaces(namespaces));
        }
    }

    private boolean isDefined(Class<?> kind) {
        APIResourceList served = client.getApiResources(HasMetadata.getApiVersion(kind));
        return served != null
                && served.getResources().stream()
                        .anyMatch(resource -> resource.getName().equals(HasMetadata.getPlural(kind)));
    }

    void start(@Observes StartupEvent event) {
        for (Class<?> kind : undefined) {
            LOG.warnf(
                    "the cluster has no definition of %s, so that kind is not served; %s",
                    HasMetadata.getKind(kind), Obstacle.APPLY_DEFINITIONS);
            Thread.startVirtualThread(() -> restartOnceDefined(kind));
        }
        operator.start();
    }

    /** The SDK takes no reconciler after its start. The kubelet starts the operator again. */
    private void restartOnceDefined(Class<?> kind) {
        while (true) {
            LockSupport.parkNanos(POLL.toNanos());
            try {
                if (isDefined(kind)) {
                    LOG.infof("restarting to serve %s", HasMetadata.getKind(kind));
                    Quarkus.asyncExit();
                    return;
                }
            } catch (KubernetesClientException e) {
                LOG.debug("the API server does not answer", e);
            }
        }
    }

    void stop(@Observes ShutdownEvent event) {
        operator.stop();
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("watches").status(isHealthy(operator)).build();
    }

    private static boolean isHealthy(Operator operator) {
        var runtime = operator.getRuntimeInfo();
        return runtime.isStarted() && runtime.allEventSourcesAreHealthy();
    }
}

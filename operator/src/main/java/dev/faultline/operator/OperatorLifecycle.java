package dev.faultline.operator;

import dev.faultline.operator.desired.RunDefaults;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Starts and stops the SDK's operator with Quarkus, which is ready while its watches are. */
@Singleton
@Readiness
final class OperatorLifecycle implements HealthCheck {
    private final Operator operator;
    private final Set<String> namespaces;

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
        RunDefaults defaults = client.getKubernetesSerialization().unmarshal(runs, RunDefaults.class);
        operator = new Operator(settings -> settings.withKubernetesClient(client)
                .withCloseClientOnStop(false)
                .withMetrics(new ReconcileMetrics(registry)));
        var orchestrators = new OrchestratorClient(RunSecrets.keptIn(keySecret, client));
        register(new ExperimentReconciler(defaults, orchestrators, InstantSource.system()));
        register(new CheckReconciler(defaults, orchestrators, InstantSource.system()));
    }

    private <R extends HasMetadata> void register(Reconciler<R> reconciler) {
        operator.register(reconciler, settings -> settings.settingNamespaces(namespaces));
    }

    void start(@Observes StartupEvent event) {
        operator.start();
    }

    void stop(@Observes ShutdownEvent event) {
        operator.stop();
    }

    @Override
    public HealthCheckResponse call() {
        var runtime = operator.getRuntimeInfo();
        return HealthCheckResponse.named("watches")
                .status(runtime.isStarted() && runtime.allEventSourcesAreHealthy())
                .build();
    }
}

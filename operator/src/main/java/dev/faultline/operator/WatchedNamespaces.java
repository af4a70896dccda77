package dev.faultline.operator;

import dev.faultline.crds.Experiment;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** The chart's {@code watchNamespaces}. */
final class WatchedNamespaces {
    private WatchedNamespaces() {}

    /** A deleted namespace takes the operator's Role with it, and must not keep the others from being served. */
    static Set<String> usable(List<String> named, KubernetesClient client) {
        if (named.isEmpty()) {
            return Constants.WATCH_ALL_NAMESPACE_SET;
        }
        Set<String> usable =
                named.stream().filter(name -> isUsable(name, client)).collect(Collectors.toSet());
        if (usable.isEmpty()) {
            throw new IllegalStateException("the operator has no rights in any of " + named + "; run helm upgrade");
        }
        return usable;
    }

    private static boolean isUsable(String namespace, KubernetesClient client) {
        try {
            client.resources(Experiment.class)
                    .inNamespace(namespace)
                    .list(new ListOptionsBuilder().withLimit(1L).build());
            return true;
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
                // Such as a missing definition, which is no matter of rights.
                return true;
            }
            Logger.getLogger(WatchedNamespaces.class)
                    .warnf(
                            "not serving namespace %s, where the operator has no rights: remove it from watchNamespaces, or"
                                    + " create it, run helm upgrade and restart the operator",
                            namespace);
            return false;
        }
    }
}

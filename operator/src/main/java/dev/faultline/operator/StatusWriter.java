package dev.faultline.operator;

import dev.faultline.crds.RunStatus;
import dev.faultline.operator.status.Events;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import java.net.HttpURLConnection;
import java.time.Instant;
import org.jboss.logging.Logger;

/** Writes a resource's status, and the Events that tell of its change. */
final class StatusWriter {
    private static final Logger LOG = Logger.getLogger(StatusWriter.class);

    private StatusWriter() {}

    /**
     * Conditional on the version that was read, so that a status made from a stale one is never written. The Events go
     * first: if the operator dies in between, its successor sees the same change.
     *
     * @param blank carries the write, since the cache's own object must not change
     */
    static <P, S extends RunStatus, R extends CustomResource<P, S>> void write(
            KubernetesClient client, R read, R blank, S status, Instant now) {
        Events.of(read, status, now).forEach(event -> publish(client, event));
        blank.setMetadata(read.getMetadata());
        blank.setSpec(read.getSpec());
        blank.setStatus(status);
        try {
            client.resource(blank).lockResourceVersion().updateStatus();
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }

    /**
     * Tells of the first in a row of visits that threw, since the text may differ with each. The SDK logs them all, and
     * tries again.
     */
    static <P, S extends RunStatus, R extends CustomResource<P, S>> ErrorStatusUpdateControl<R> writeError(
            KubernetesClient client, R read, R blank, S status, Instant now) {
        try {
            if (Events.operatorError(read.getStatus()).isEmpty()) {
                write(client, read, blank, status, now);
            }
        } catch (KubernetesClientException e) {
            LOG.warnf(
                    "the status of %s cannot tell of the error: %s",
                    read.getMetadata().getName(), e.getMessage());
        }
        return ErrorStatusUpdateControl.defaultErrorProcessing();
    }

    /** A quota on Events, or a namespace that is being deleted, must not hold up the status. */
    private static void publish(KubernetesClient client, Event event) {
        try {
            client.resource(event).create();
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                LOG.warnf("the Event %s was not recorded: %s", event.getReason(), e.getMessage());
            }
        }
    }
}

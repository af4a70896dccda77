package dev.faultline.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.faultline.crds.Experiment;
import dev.faultline.operator.status.Obstacle;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Notices a definition that is older than the operator, as {@code helm upgrade} leaves it. The API server would drop the
 * newer fields in silence. It reads the server's OpenAPI document, which needs no right that a chart must grant.
 */
final class ServedDefinitions {
    private static final Logger LOG = Logger.getLogger(ServedDefinitions.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration FRESH = Duration.ofSeconds(3);
    private static final String INDEX = "/openapi/v3";
    private static final String GROUP = "apis/" + HasMetadata.getApiVersion(Experiment.class);

    private final Function<String, @Nullable String> server;
    private final Executor background;
    private final InstantSource clock;

    // Guarded by this.
    private final Map<Class<?>, List<String>> gaps = new HashMap<>();
    private JsonNode schemas = MissingNode.getInstance();
    private Instant staleAt = Instant.MIN;

    // For the one look that is under way.
    private JsonNode version = MissingNode.getInstance();
    private String lastFailure = "";

    /** @param server gets a path, or null if there is none such */
    ServedDefinitions(Function<String, @Nullable String> server, Executor background, InstantSource clock) {
        this.server = server;
        this.background = background;
        this.clock = clock;
    }

    /**
     * By the last look, so that no visit waits for a busy server to build its document. Empty also if the server has not
     * told.
     */
    synchronized Optional<Obstacle> obstacle(Class<?>... kinds) {
        lookIfDue();
        return Stream.of(kinds)
                .filter(kind -> !gapsOf(kind).isEmpty())
                .findFirst()
                .map(kind -> Obstacle.outdatedDefinition(HasMetadata.getKind(kind), gapsOf(kind)));
    }

    synchronized void lookIfDue() {
        if (!clock.instant().isBefore(staleAt)) {
            staleAt = Instant.MAX;
            background.execute(this::look);
        }
    }

    private List<String> gapsOf(Class<?> kind) {
        return gaps.computeIfAbsent(
                kind,
                _ -> schemas.propertyStream()
                        .filter(schema -> schema.getKey()
                                .endsWith(HasMetadata.getVersion(kind) + "." + HasMetadata.getKind(kind)))
                        .flatMap(schema -> SchemaGaps.of(kind, schema.getValue()).stream())
                        .toList());
    }

    /** The index is small, and names each group's document by its hash. */
    private void look() {
        try {
            JsonNode latest = read(INDEX).path("paths").path(GROUP);
            if (!latest.equals(version)) {
                adopt(read(INDEX + "/" + GROUP).at("/components/schemas"));
                version = latest;
            }
        } catch (IOException | KubernetesClientException e) {
            String failure = Objects.toString(e.getMessage(), "no answer in time");
            if (!failure.equals(lastFailure)) {
                lastFailure = failure;
                LOG.warnf("cannot tell whether the definitions are up to date: %s", failure);
            }
        } finally {
            synchronized (this) {
                staleAt = clock.instant().plus(FRESH);
            }
        }
    }

    private synchronized void adopt(JsonNode served) {
        schemas = served;
        gaps.clear();
    }

    private JsonNode read(String path) throws IOException {
        return JSON.readTree(Objects.requireNonNullElse(server.apply(path), "{}"));
    }
}

package dev.faultline.cli.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Optional;

/** Follows one object. Starting kubectl for every look would take CPU time from a cluster on the same machine. */
final class Watch {
    private final Process kubectl;
    private volatile JsonNode latest;
    private volatile boolean isOpen = true;

    Watch(Kubectl starter, String object, JsonNode first) {
        latest = first;
        kubectl = starter.start(
                Redirect.PIPE, List.of("get", object, "--watch", "--output-watch-events", "--output=json"));
        Runtime.getRuntime().addShutdownHook(new Thread(kubectl::destroy));
        Thread.ofPlatform().daemon().name("watch").start(this::read);
    }

    /** Empty once the watch has ended, as it does with the object, the connection or the server's time limit. */
    Optional<JsonNode> latest() {
        return isOpen ? Optional.of(latest) : Optional.empty();
    }

    void close() {
        isOpen = false;
        kubectl.destroy();
    }

    private void read() {
        try (MappingIterator<JsonNode> events =
                Kubectl.JSON.readerFor(JsonNode.class).readValues(kubectl.getInputStream())) {
            while (events.hasNextValue()) {
                JsonNode event = events.nextValue();
                if (!event.path("type").asText().matches("ADDED|MODIFIED")) {
                    return;
                }
                latest = event.path("object");
            }
        } catch (IOException _) {
            // The next look asks the server, and reports what is wrong.
        } finally {
            close();
        }
    }
}

package dev.faultline.cli.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.faultline.model.BadInput;
import dev.faultline.model.control.EndedRun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An Experiment or a Campaign that {@code faultline run} has put into a cluster. */
public final class Submission {
    private final Kubectl kubectl;
    private final JsonNode resource;
    private Optional<Watch> watch = Optional.empty();

    private Submission(Kubectl kubectl, JsonNode resource) {
        this.kubectl = kubectl;
        this.resource = resource;
    }

    /** Creates all or nothing. The resource owns the schedules, so they go with it. */
    public static Submission create(@Nullable String namespace, JsonNode manifest, List<JsonNode> schedules)
            throws IOException, InterruptedException {
        var kubectl = new Kubectl(namespace);
        var begun = new ArrayList<JsonNode>();
        try {
            for (JsonNode schedule : schedules) {
                begun.add(schedule);
                kubectl.create(schedule);
            }
            begun.add(manifest);
            JsonNode created = kubectl.create(manifest);
            for (JsonNode schedule : schedules) {
                kubectl.run("patch", reference(schedule), "--type=merge", "--patch=" + ownedBy(created));
            }
            return new Submission(kubectl, created);
        } catch (Kubectl.Failure e) {
            String answer = Objects.toString(e.getMessage());
            // The last one exists if only its answer was lost, as to Ctrl-C. If its name was taken, it is not ours.
            undo(kubectl, answer.contains("AlreadyExists") ? begun.subList(0, begun.size() - 1) : begun, e);
            if (e.lacksDefinition()) {
                throw new IOException(
                        "the cluster has no definition of "
                                + begun.getLast().path("kind").asText()
                                + "; install Faultline's chart, or apply the definitions of this version",
                        e);
            } else if (answer.contains(" is invalid: ")) {
                throw new BadInput(answer, "correct the file");
            }
            throw e;
        }
    }

    /** Empty if there is no such Campaign. */
    public static Optional<Submission> campaign(@Nullable String namespace, String name)
            throws IOException, InterruptedException {
        var kubectl = new Kubectl(namespace);
        return kubectl.get("campaign.faultline.dev/" + name).map(found -> new Submission(kubectl, found));
    }

    public static List<EndedRun> endedRuns(JsonNode campaign) {
        return campaign.at("/status/runs")
                .valueStream()
                .map(run -> EndedRun.parse(run.toString()))
                .toList();
    }

    public static boolean hasEnded(JsonNode resource) {
        return resource.at("/status/phase").asText().matches("Succeeded|Failed");
    }

    public String name() {
        return resource.at("/metadata/name").asText();
    }

    public String kind() {
        return resource.path("kind").asText().toLowerCase(Locale.ROOT);
    }

    public String namespace() {
        return resource.at("/metadata/namespace").asText();
    }

    /** Of its result. */
    public String id() {
        return StoredRun.idOf(resource);
    }

    /** The resource as it is now; empty once it has been deleted. */
    public Optional<JsonNode> look() throws IOException, InterruptedException {
        Optional<JsonNode> seen = watch.flatMap(Watch::latest);
        if (seen.isEmpty()) {
            seen = kubectl.get(reference(resource));
            watch = seen.map(first -> new Watch(kubectl, reference(resource), first));
        }
        return seen.filter(found -> StoredRun.idOf(found).equals(id()));
    }

    /** The next look shows the change. */
    public void suspend(boolean isSuspended) throws IOException, InterruptedException {
        watch.ifPresent(Watch::close);
        kubectl.run(
                "patch", reference(resource), "--type=merge", "--patch={\"spec\":{\"suspend\":" + isSuspended + "}}");
    }

    public void delete() throws IOException, InterruptedException {
        kubectl.delete(reference(resource));
    }

    private static void undo(Kubectl kubectl, List<JsonNode> begun, IOException cause) throws InterruptedException {
        for (JsonNode manifest : begun.reversed()) {
            try {
                kubectl.delete(reference(manifest));
            } catch (IOException e) {
                cause.addSuppressed(e);
            }
        }
    }

    private static String reference(JsonNode resource) {
        return resource.path("kind").asText().toLowerCase(Locale.ROOT) + ".faultline.dev/"
                + resource.at("/metadata/name").asText();
    }

    private static JsonNode ownedBy(JsonNode owner) {
        ObjectNode patch = Kubectl.JSON.createObjectNode();
        patch.withArray("/metadata/ownerReferences")
                .addObject()
                .put("apiVersion", owner.path("apiVersion").asText())
                .put("kind", owner.path("kind").asText())
                .put("name", owner.at("/metadata/name").asText())
                .put("uid", owner.at("/metadata/uid").asText());
        return patch;
    }
}

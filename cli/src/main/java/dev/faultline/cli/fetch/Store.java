package dev.faultline.cli.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.control.RunLabels;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The results in one namespace, as they were when it was read. */
public final class Store {
    /**
     * One result. All runs of a campaign are one.
     *
     * @param size of each volume, as it was claimed
     */
    public record Entry(String id, String name, String kind, State state, int volumes, String size, Instant created) {}

    /** Of the resource that a result came from. */
    public enum State {
        RUNNING,
        SUSPENDED,
        ENDED,
        DELETED
    }

    private final Kubectl kubectl;
    private final List<StoredRun> runs;
    private final List<JsonNode> experiments;
    private final List<StoredCampaign> campaigns;
    private final Consumer<String> messages;

    Store(
            Kubectl kubectl,
            List<JsonNode> claims,
            List<JsonNode> experiments,
            List<JsonNode> campaigns,
            Consumer<String> messages) {
        this.kubectl = kubectl;
        this.runs = StoredRun.in(claims);
        this.experiments = experiments;
        this.campaigns = StoredCampaign.among(
                runs.stream()
                        .map(run -> new StoredResult(kubectl, run, messages))
                        .toList(),
                campaigns,
                experiments);
        this.messages = messages;
    }

    /** A null namespace is that of kubectl's current context. */
    public static Store read(@Nullable String namespace, Consumer<String> messages)
            throws IOException, InterruptedException {
        return read(new Kubectl(namespace), messages);
    }

    static Store read(Kubectl kubectl, Consumer<String> messages) throws IOException, InterruptedException {
        // Between two listings a run may start or end. In this order, neither makes a result look final that is not.
        List<JsonNode> campaigns = resources(kubectl, "campaigns.faultline.dev");
        List<JsonNode> claims = kubectl.list("persistentvolumeclaims", "--selector=" + RunLabels.RUN);
        // One kind at a time: without the definition of one, all of the other would pass for deleted.
        var experiments = new ArrayList<>(resources(kubectl, "experiments.faultline.dev"));
        experiments.addAll(resources(kubectl, "performancechecks.faultline.dev"));
        return new Store(kubectl, claims, experiments, campaigns, messages);
    }

    /** Newest first. */
    public List<Entry> entries() {
        Stream<Entry> singles = runs.stream()
                .filter(run -> run.part().isEmpty())
                .map(run -> new Entry(
                        run.id(), run.experiment(), run.kind(), run.state(experiments), 1, run.size(), run.created()));
        return Stream.concat(singles, campaigns.stream().flatMap(campaign -> campaign.entry().stream()))
                .sorted(Comparator.comparing(Entry::created).reversed())
                .toList();
    }

    /**
     * The result with this id, or that of the resource with this name, or else the latest that had the name.
     *
     * @throws BadInput if there is no such result, or its run goes on
     */
    public Stored find(String name) {
        Stored found = choose(name);
        if (entriesNamed(name).size() > 1) {
            messages.accept("fetching " + found.id() + "; faultline results shows the others of this name");
        }
        return found;
    }

    /** As {@link #find}, but it refuses a name that has several results, and one that a campaign still needs. */
    public Stored findRemovable(String name) {
        Stream<String> parts = runs.stream()
                .filter(run -> run.part().isPresent() && run.experiment().equals(name))
                .map(StoredRun::id);
        List<String> named =
                Stream.concat(entriesNamed(name).stream().map(Entry::id), parts).toList();
        if (named.size() > 1) {
            throw new BadInput(
                    Names.quote(name) + " has " + named.size() + " results",
                    "name one by its id, such as " + named.getLast() + "; faultline results shows them all");
        }
        Stored found = choose(name);
        campaigns.stream().filter(campaign -> campaign.includes(found)).forEach(StoredCampaign::requireEnded);
        return found;
    }

    /** Whether or not its run goes on. */
    public Optional<Stored> withId(String id) {
        return Stream.<Stored>concat(
                        campaigns.stream().filter(StoredCampaign::hasStarted),
                        runs.stream().map(run -> new StoredResult(kubectl, run, messages)))
                .filter(result -> result.id().equals(id))
                .findAny();
    }

    private List<Entry> entriesNamed(String name) {
        return entries().stream().filter(entry -> entry.name().equals(name)).toList();
    }

    private Stored choose(String name) {
        Optional<StoredCampaign> campaign = campaigns.stream()
                .filter(any -> any.id().equals(name) || any.name().equals(name))
                .findFirst();
        boolean isExperiment = experiments.stream()
                .anyMatch(any -> name.equals(any.at("/metadata/name").asText()));
        boolean runIsLatest = entriesNamed(name).stream()
                .limit(1)
                .anyMatch(entry -> !entry.kind().equals(StoredCampaign.KIND));
        if (campaign.isPresent() && !isExperiment && (campaign.get().exists() || !runIsLatest)) {
            campaign.get().requireAtRest();
            return campaign.get();
        }
        List<String> known = entries().stream().map(Entry::name).distinct().toList();
        return new StoredResult(kubectl, StoredRun.choose(name, runs, experiments, known), messages);
    }

    private static List<JsonNode> resources(Kubectl kubectl, String kind) throws IOException, InterruptedException {
        try {
            return kubectl.list(kind);
        } catch (Kubectl.Failure e) {
            // Results outlive the definitions too.
            if (e.lacksDefinition()) {
                return List.of();
            }
            throw e;
        }
    }
}

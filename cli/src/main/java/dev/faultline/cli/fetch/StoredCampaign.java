package dev.faultline.cli.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.faultline.cli.Tasks;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.control.EndedRun;
import dev.faultline.model.control.RunLabels;
import dev.faultline.model.input.CampaignSnapshot;
import dev.faultline.model.plan.CampaignCourse;
import dev.faultline.model.status.RunVerdict;
import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary;
import dev.faultline.results.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;

/** The results of a campaign's runs, each in a volume of its own. They are put together here, never in the cluster. */
public final class StoredCampaign implements Stored {
    static final String KIND = "Campaign";

    /** The folder for the runs that do not count. */
    private static final String ASIDE = "interrupted";

    /** Most of the time goes to waiting for a pod. */
    private static final int READERS = 4;

    private final String id;
    private final Optional<JsonNode> resource;

    /** Newest first. A run that was cut off and repeated has several. */
    private final List<StoredResult> volumes;

    private final List<JsonNode> experiments;

    private StoredCampaign(String id, Optional<JsonNode> resource, List<StoredResult> all, List<JsonNode> experiments) {
        this.id = id;
        this.resource = resource;
        this.volumes = all.stream()
                .filter(volume -> volume.run()
                        .part()
                        .filter(part -> part.campaignId().equals(id))
                        .isPresent())
                .toList();
        this.experiments = experiments;
    }

    /** Those that exist, and then, newest first, those of which only volumes are left. */
    static List<StoredCampaign> among(
            List<StoredResult> volumes, List<JsonNode> campaigns, List<JsonNode> experiments) {
        var resources = new LinkedHashMap<String, Optional<JsonNode>>();
        campaigns.forEach(campaign -> resources.put(StoredRun.idOf(campaign), Optional.of(campaign)));
        volumes.forEach(volume ->
                volume.run().part().ifPresent(part -> resources.putIfAbsent(part.campaignId(), Optional.empty())));
        return resources.entrySet().stream()
                .map(entry -> new StoredCampaign(entry.getKey(), entry.getValue(), volumes, experiments))
                .toList();
    }

    @Override
    public String name() {
        return resource.map(campaign -> campaign.at("/metadata/name").asText())
                .orElseGet(() -> partOf(volumes.getFirst()).campaign());
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public void remove() throws IOException, InterruptedException {
        for (StoredResult volume : volumes) {
            volume.remove();
        }
    }

    /** Copies the runs that the folder lacks, and sums up all. */
    public CampaignSummary collectIn(Path folder) throws IOException, InterruptedException {
        var downloads = new ArrayList<Callable<Boolean>>();
        for (StoredResult volume : volumes) {
            boolean isHere = Files.exists(placeOf(volume, folder)) || Files.exists(aside(folder, volume));
            boolean isWritten = resource.isPresent() && volume.run().state(experiments) == Store.State.RUNNING;
            if (!isHere && !isWritten) {
                downloads.add(() -> download(volume, folder));
            }
        }
        Tasks.run(downloads, READERS).rethrow();
        return arrange(folder);
    }

    /** Moves the first copy of each run that counts to that run's folder. The others stay aside. */
    CampaignSummary arrange(Path folder) throws IOException {
        var results = new HashMap<String, Summary>();
        var ended = new ArrayList<EndedRun>();
        for (StoredResult volume : volumes.reversed()) {
            StoredRun.Part part = partOf(volume);
            Path place = placeOf(volume, folder);
            Path copy = aside(folder, volume);
            if (!Files.exists(place) && Files.exists(copy) && counts(part, Results.finish(copy))) {
                Files.move(copy, place);
            }
            if (Files.exists(place)) {
                results.put(part.folder(), Results.finish(place));
            }
            part.ended().ifPresent(ended::add);
        }
        resource.map(Submission::endedRuns).ifPresent(ended::addAll);
        var lost = new HashMap<String, String>();
        ended.forEach(run -> lost.put(
                run.name(),
                run.verdict() == RunVerdict.Lost ? Objects.toString(run.message()) : "its volume was deleted"));
        lost.keySet().removeAll(results.keySet());
        // It stays unless it is empty.
        var _ = folder.resolve(ASIDE).toFile().delete();
        return CampaignSummary.of(course(), results, lost);
    }

    /**
     * As on this machine, a run that was cut off counts if it had violated safety. One that is deleted in its drain still
     * completes, and the operator never learns of that.
     */
    private static boolean counts(StoredRun.Part part, Summary summary) {
        boolean wasCutOff = summary.wasCutOff() || part.ended().isEmpty();
        return (part.ended().isPresent() && !part.isLost())
                || (wasCutOff && summary.safety() == Summary.Safety.VIOLATED);
    }

    private static Path placeOf(StoredResult volume, Path folder) {
        String name = partOf(volume).folder();
        if (!name.matches("\\d+-r\\d+(-at-[\\d.]+)?")) {
            throw new BadInput(
                    "volume " + volume.run().claim() + " names no run in " + RunLabels.FOLDER, "correct or delete it");
        }
        return folder.resolve(name);
    }

    private static Path aside(Path folder, StoredResult volume) {
        return folder.resolve(ASIDE).resolve(volume.id());
    }

    /** A copy has its name only once it is whole. */
    private static boolean download(StoredResult volume, Path folder) throws IOException, InterruptedException {
        Path copy = aside(folder, volume);
        Path draft = Path.of(copy + ".part");
        boolean holdsResult = partOf(volume).isLost() ? volume.tryCopyTo(draft) : volume.copyTo(draft);
        if (holdsResult) {
            Files.move(draft, copy);
        }
        return holdsResult;
    }

    private CampaignCourse course() {
        return CampaignSnapshot.read(resource.map(campaign ->
                                campaign.at("/status/snapshot/resources").asText())
                        .orElseGet(() -> partOf(volumes.getFirst()).snapshot()))
                .course();
    }

    /** Empty if it has no volume. */
    Optional<Store.Entry> entry() {
        return volumes.reversed().stream()
                .findFirst()
                .map(StoredResult::run)
                .map(first ->
                        new Store.Entry(id, name(), KIND, state(), volumes.size(), first.size(), first.created()));
    }

    boolean exists() {
        return resource.isPresent();
    }

    boolean includes(Stored result) {
        return result.id().equals(id)
                || volumes.stream().anyMatch(volume -> volume.id().equals(result.id()));
    }

    boolean hasStarted() {
        return resource.map(campaign -> campaign.path("status").has("snapshot")).orElse(true);
    }

    void requireAtRest() {
        if (!hasStarted()) {
            throw new BadInput(
                    "campaign " + Names.quote(name()) + " has not started", "kubectl get campaigns -o wide shows why");
        } else if (state() == Store.State.RUNNING) {
            throw new BadInput(
                    "campaign " + Names.quote(name()) + " is still running",
                    "wait for its end, or suspend it with: kubectl patch campaign " + name()
                            + " --type merge -p '{\"spec\":{\"suspend\":true}}'");
        }
    }

    void requireEnded() {
        if (state() == Store.State.RUNNING || state() == Store.State.SUSPENDED) {
            throw new BadInput(
                    "campaign " + Names.quote(name()) + " has not ended, and needs the results of its runs",
                    "first end it with: kubectl delete campaign " + name());
        }
    }

    private Store.State state() {
        if (resource.isEmpty() || resource.get().path("metadata").has("deletionTimestamp")) {
            return Store.State.DELETED;
        } else if (Submission.hasEnded(resource.get())) {
            return Store.State.ENDED;
        }
        return resource.get().at("/spec/suspend").asBoolean() ? Store.State.SUSPENDED : Store.State.RUNNING;
    }

    private static StoredRun.Part partOf(StoredResult volume) {
        return volume.run().part().orElseThrow();
    }
}

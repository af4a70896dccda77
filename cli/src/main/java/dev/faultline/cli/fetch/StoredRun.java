package dev.faultline.cli.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.control.EndedRun;
import dev.faultline.model.control.RunLabels;
import dev.faultline.model.status.RunVerdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A run whose result is in a volume claim.
 *
 * @param id the value of the label {@link RunLabels#RUN}
 * @param pods the run's {@code spec.pods}, as JSON
 * @param cutOff why it ended, if its own result may take that for an orderly end
 * @param part empty unless it is a run of a campaign
 */
record StoredRun(
        String experiment,
        String id,
        String kind,
        String claim,
        String size,
        Instant created,
        String pods,
        Optional<String> cutOff,
        Optional<Part> part) {
    /**
     * What the volume says of its campaign, which may be gone.
     *
     * @param ended empty if the run goes on, or was cut off
     */
    record Part(String campaign, String campaignId, String folder, String snapshot, Optional<EndedRun> ended) {
        boolean isLost() {
            return ended.filter(run -> run.verdict() == RunVerdict.Lost).isPresent();
        }
    }

    /** Newest first. The claim of a run that has not started holds nothing, and does not describe its pods yet. */
    static List<StoredRun> in(List<JsonNode> claims) {
        return claims.stream()
                .filter(claim -> claim.at("/metadata/annotations").has(RunLabels.PODS))
                .filter(claim -> !claim.path("metadata").has("deletionTimestamp"))
                .map(StoredRun::of)
                .sorted(Comparator.comparing(StoredRun::created).reversed())
                .toList();
    }

    private static StoredRun of(JsonNode claim) {
        JsonNode metadata = claim.path("metadata");
        JsonNode annotations = metadata.path("annotations");
        return new StoredRun(
                annotations.path(RunLabels.EXPERIMENT).asText(),
                metadata.path("labels").path(RunLabels.RUN).asText(),
                annotations.path(RunLabels.KIND).asText("unknown"),
                metadata.path("name").asText(),
                claim.at("/spec/resources/requests/storage").asText(),
                Instant.parse(metadata.path("creationTimestamp").asText()),
                annotations.path(RunLabels.PODS).asText(),
                Optional.ofNullable(annotations.path(RunLabels.CUT_OFF).textValue()),
                Optional.of(metadata.path("labels").path(RunLabels.CAMPAIGN))
                        .filter(JsonNode::isTextual)
                        .map(campaignId -> new Part(
                                annotations.path(RunLabels.CAMPAIGN).asText(),
                                campaignId.asText(),
                                annotations.path(RunLabels.FOLDER).asText(),
                                annotations.path(RunLabels.SNAPSHOT).asText(),
                                Optional.ofNullable(annotations
                                                .path(RunLabels.ENDED)
                                                .textValue())
                                        .map(EndedRun::parse))));
    }

    /** Of the result of an Experiment, a PerformanceCheck or a Campaign. */
    static String idOf(JsonNode resource) {
        return RunLabels.run(
                resource.at("/metadata/name").asText(),
                resource.at("/metadata/uid").asText());
    }

    Store.State state(List<JsonNode> experiments) {
        return experiments.stream()
                .filter(this::belongsTo)
                .findAny()
                .map(resource -> Submission.hasEnded(resource) ? Store.State.ENDED : Store.State.RUNNING)
                .orElse(Store.State.DELETED);
    }

    /**
     * The run with this id, or else the latest of the Experiment with this name. While that Experiment exists, an
     * earlier run's result is never handed out in place of its own.
     *
     * @param experiments those that exist
     * @param known the names to suggest
     */
    static StoredRun choose(String name, List<StoredRun> runs, List<JsonNode> experiments, List<String> known) {
        Optional<JsonNode> current = experiments.stream()
                .filter(experiment ->
                        name.equals(experiment.at("/metadata/name").asText()))
                .findFirst();
        StoredRun chosen = runs.stream()
                .filter(run -> run.id.equals(name) || run.experiment.equals(name))
                .filter(run -> current.map(run::belongsTo).orElse(true))
                .findFirst()
                .orElseThrow(() -> current.isPresent() ? noResult(name, current.get(), runs) : unknown(name, known));
        if (experiments.stream().filter(chosen::belongsTo).anyMatch(StoredRun::goesOn)) {
            throw new BadInput(
                    "experiment " + Names.quote(chosen.experiment) + " is still running",
                    "wait for its end, or end it with: kubectl patch experiment " + chosen.experiment
                            + " --type merge -p '{\"spec\":{\"stop\":true}}'");
        }
        return chosen;
    }

    private boolean belongsTo(JsonNode experiment) {
        return id.equals(idOf(experiment));
    }

    private static boolean isCheck(JsonNode resource) {
        return resource.path("kind").asText().equals("PerformanceCheck");
    }

    /** A check's claim is listed only once its result is whole. */
    private static boolean goesOn(JsonNode experiment) {
        return !isCheck(experiment)
                && !Submission.hasEnded(experiment)
                && !experiment.at("/spec/stop").asBoolean()
                && !experiment.path("metadata").has("deletionTimestamp");
    }

    private static BadInput noResult(String name, JsonNode resource, List<StoredRun> runs) {
        String earlier = runs.stream()
                .filter(run -> run.experiment.equals(name))
                .findFirst()
                .map(run -> ", and faultline fetch " + run.id + " copies the run before it")
                .orElse("");
        if (isCheck(resource)) {
            return new BadInput(
                    "check " + Names.quote(name)
                            + " has no result: it has not ended, it failed, or its volume was deleted",
                    "kubectl get performancechecks -o wide shows its state" + earlier);
        }
        return new BadInput(
                "experiment " + Names.quote(name) + " has no result: it has not started, or its volume was deleted",
                "kubectl get experiments -o wide shows its state" + earlier);
    }

    private static BadInput unknown(String name, List<String> known) {
        if (known.isEmpty()) {
            return new BadInput(
                    "this namespace has no result of " + Names.quote(name) + ", nor any other",
                    "give the experiment's namespace with -n");
        }
        return Names.unknown("", "result", name, known);
    }
}

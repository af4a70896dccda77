package dev.faultline.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.faultline.cli.CampaignFolder.Bookmark;
import dev.faultline.cli.ClusterProgress.NoStart;
import dev.faultline.cli.fetch.Store;
import dev.faultline.cli.fetch.Stored;
import dev.faultline.cli.fetch.StoredCampaign;
import dev.faultline.cli.fetch.StoredResult;
import dev.faultline.cli.fetch.Submission;
import dev.faultline.model.BadInput;
import dev.faultline.model.control.RunLabels;
import dev.faultline.model.input.CampaignInput;
import dev.faultline.model.input.CampaignSnapshot;
import dev.faultline.model.input.ExperimentInput;
import dev.faultline.model.planning.Planner;
import dev.faultline.results.CampaignSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs an Experiment or a Campaign in a cluster, under a name of its own, and fetches the result. The operator does the
 * work, so the run goes on if this process or its connection dies.
 */
final class ClusterRun {
    static final String BACKEND = "kubernetes";

    private static final Duration POLL = Duration.ofMillis(500);

    /** For an API server that does not answer, and for the operator to suspend a campaign. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Terminal terminal;
    private final Conclusion conclusion;
    private final Planner planner;
    private final OutOption out;
    private final @Nullable String namespace;
    private final Duration startTimeout;

    ClusterRun(
            Conclusion conclusion, Planner planner, OutOption out, @Nullable String namespace, Duration startTimeout) {
        this.terminal = conclusion.terminal();
        this.conclusion = conclusion;
        this.planner = planner;
        this.out = out;
        this.namespace = namespace;
        this.startTimeout = startTimeout;
    }

    int run(ExperimentInput experiment, Set<String> unused) throws IOException, InterruptedException {
        List<String> advice = hasOwnImage(experiment) ? List.of() : Advice.on(experiment.plan(planner), unused);
        String name = fresh(experiment.name(), planner.drawSeed());
        List<JsonNode> schedules = Optional.ofNullable(experiment.schedule()).stream()
                .map(schedule -> CampaignSnapshot.manifest("FaultSchedule", name, schedule))
                .toList();
        Path folder = out.claim(experiment.name());
        advice.forEach(terminal::note);
        Interruption interruption = Interruption.listen(terminal, afterwards(name));
        Submission run =
                submit(CampaignSnapshot.manifest("Experiment", name, experiment.specNaming(name)), schedules, folder);
        try {
            Optional<JsonNode> last = follow(run, interruption);
            if (interruption.requested()) {
                run.delete();
            }
            if (!(stored(run).orElse(null) instanceof StoredResult result && result.copyTo(folder))) {
                throw new NoStart(
                        last.filter(Submission::hasEnded)
                                .map(ended -> ended.at("/status/message").asText())
                                .orElse("it was ended first"),
                        false);
            }
        } catch (NoStart e) {
            return abandon(run, e, folder, interruption);
        } catch (IOException e) {
            throw new IOException(e.getMessage() + "; " + afterwards(name), e);
        }
        tidy(run);
        return conclusion.of(folder, interruption);
    }

    int run(CampaignInput campaign, Set<String> unused) throws IOException, InterruptedException {
        boolean hasOwnImage = campaign.experiments().stream().anyMatch(ClusterRun::hasOwnImage);
        List<String> advice = hasOwnImage ? List.of() : Advice.on(campaign.plan(planner), unused);
        String outline = campaign.name() + ": " + Figures.outline(campaign.course()) + " (" + BACKEND + ")";
        String snapshot = CampaignSnapshot.write(campaign.name(), campaign.spec(), campaign.scheduleSpecs());
        Optional<Bookmark> earlier = CampaignFolder.bookmarkIn(out.folder);
        Bookmark bookmark = Bookmark.of(earlier.map(Bookmark::seed).orElseGet(planner::drawSeed), BACKEND, snapshot);
        String name = fresh(campaign.name(), bookmark.seed());
        Optional<CampaignFolder> resumed = CampaignFolder.resume(out.folder, bookmark);
        CampaignFolder folder = resumed.orElseGet(() -> new CampaignFolder(out.claim(campaign.name())));
        advice.forEach(terminal::note);
        terminal.note(outline);
        Interruption interruption = Interruption.listen(terminal, afterwards(name));
        Submission run = resumed.isPresent() ? resume(name, folder.path()) : submit(campaign, name, folder.path());
        if (resumed.isEmpty()) {
            folder.begin(bookmark);
        }
        CampaignSummary summary;
        try {
            if (follow(run, interruption)
                    .filter(last -> !Submission.hasEnded(last))
                    .isPresent()) {
                suspend(run);
            }
            if (!(stored(run).orElse(null) instanceof StoredCampaign result)) {
                throw new NoStart("it was ended first", false);
            }
            summary = result.collectIn(folder.path());
        } catch (NoStart e) {
            folder.forget();
            return abandon(run, e, folder.path(), interruption);
        } catch (IOException e) {
            throw new IOException(e.getMessage() + "; to go on, repeat the command with --out " + folder.path(), e);
        }
        folder.save(summary, terminal);
        if (!summary.partial()) {
            tidy(run);
        }
        return conclusion.of(summary, folder.path(), interruption);
    }

    /** Only that image knows its plug-ins, so only the cluster can check the run. */
    private static boolean hasOwnImage(ExperimentInput experiment) {
        return experiment.spec().pods() != null && experiment.spec().pods().image() != null;
    }

    private static String fresh(String name, long random) {
        return RunLabels.suffixed(name, Long.toString(random, Character.MAX_RADIX));
    }

    private String afterwards(String name) {
        return "the run stays in the cluster, and faultline fetch " + name
                + (namespace == null ? "" : " -n " + namespace) + " copies its result";
    }

    /** The schedules keep their names inside the Campaign, where the matrix may vary them and the report shows them. */
    private Submission submit(CampaignInput campaign, String name, Path folder)
            throws IOException, InterruptedException {
        String prefix = name + "-";
        JsonNode manifest = CampaignSnapshot.manifest("Campaign", name, campaign.spec());
        manifest.withObject("/metadata/annotations").put(RunLabels.SCHEDULE_PREFIX, prefix);
        List<JsonNode> schedules = campaign.scheduleSpecs().entrySet().stream()
                .map(schedule ->
                        CampaignSnapshot.manifest("FaultSchedule", prefix + schedule.getKey(), schedule.getValue()))
                .toList();
        return submit(manifest, schedules, folder);
    }

    private Submission submit(JsonNode manifest, List<JsonNode> schedules, Path folder)
            throws IOException, InterruptedException {
        try {
            Submission run = Submission.create(namespace, manifest, schedules);
            terminal.note("created %s %s in namespace %s; Ctrl-C ends it, and fetches what it has"
                    .formatted(run.kind(), run.name(), run.namespace()));
            return run;
        } catch (IOException | BadInput e) {
            out.release(folder);
            throw e;
        }
    }

    private Submission resume(String name, Path folder) throws IOException, InterruptedException {
        Submission run = Submission.campaign(namespace, name)
                .orElseThrow(() -> new BadInput(
                        "--out",
                        "'" + folder + "' belongs to campaign " + name + ", which is not in this namespace",
                        "give its cluster and namespace, or name a new folder"));
        run.suspend(false);
        terminal.note("resuming campaign " + name + " in namespace " + run.namespace());
        return run;
    }

    /** Until the end or Ctrl-C. Returns the resource as it was last seen, and nothing if it was deleted. */
    private Optional<JsonNode> follow(Submission run, Interruption interruption)
            throws IOException, InterruptedException, NoStart {
        var progress = new ClusterProgress(terminal, startTimeout, System::nanoTime);
        while (true) {
            Optional<JsonNode> seen = look(run);
            if (seen.isEmpty()) {
                terminal.note(run.kind() + " " + run.name() + " was deleted");
                return seen;
            }
            progress.show(seen.get());
            if (Submission.hasEnded(seen.get()) || interruption.requested()) {
                terminal.clearStatus();
                return seen;
            }
            Thread.sleep(POLL);
        }
    }

    /** A long run outlasts a restart of the API server. Ctrl-C at a terminal kills kubectl too. */
    private Optional<JsonNode> look(Submission run) throws IOException, InterruptedException {
        long begun = System.nanoTime();
        while (true) {
            try {
                return run.look();
            } catch (IOException e) {
                if (System.nanoTime() - begun > PATIENCE.toNanos()) {
                    throw e;
                }
                terminal.status("no answer from the cluster; trying again");
                Thread.sleep(POLL);
            }
        }
    }

    private void suspend(Submission run) throws IOException, InterruptedException {
        run.suspend(true);
        long begun = System.nanoTime();
        while (System.nanoTime() - begun < PATIENCE.toNanos()
                && look(run)
                        .filter(seen -> seen.has("status")
                                && !seen.at("/status/observedGeneration").equals(seen.at("/metadata/generation")))
                        .isPresent()) {
            Thread.sleep(POLL);
        }
        terminal.note("suspended; to give it up: kubectl delete campaign " + run.name() + " -n " + run.namespace());
    }

    private Optional<Stored> stored(Submission run) throws IOException, InterruptedException {
        return Store.read(run.namespace(), terminal::note).withId(run.id());
    }

    /** The result is here, so a failure to delete the resource must not hide the verdict. */
    private void tidy(Submission run) throws InterruptedException {
        try {
            run.delete();
            terminal.note("the cluster keeps a copy until: faultline remove " + run.name() + " -n " + run.namespace());
        } catch (IOException e) {
            terminal.note("warning: " + e.getMessage());
        }
    }

    /** Leaves nothing of a run that did not start. */
    private int abandon(Submission run, NoStart cause, Path folder, Interruption interruption)
            throws IOException, InterruptedException {
        terminal.note((interruption.requested() ? "" : "error: ") + run.kind() + " " + run.name() + " did not start: "
                + cause.getMessage());
        out.release(folder);
        run.delete();
        Optional<Stored> volume = stored(run);
        if (volume.isPresent() && cause.mayHaveRun) {
            terminal.note("its volume stays, in case it ran while the operator was down; see faultline results -n "
                    + run.namespace());
        } else if (volume.isPresent()) {
            volume.get().remove();
        }
        if (interruption.requested()) {
            return interruption.exitStatus();
        }
        return cause.isBadInput ? Main.BAD_INPUT : Main.HARNESS_FAILED;
    }
}

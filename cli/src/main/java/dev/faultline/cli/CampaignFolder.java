package dev.faultline.cli;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.api.Bytes;
import dev.faultline.core.Fingerprint;
import dev.faultline.model.BadInput;
import dev.faultline.model.plan.CampaignCourse;
import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.planning.PlanWriter;
import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary;
import dev.faultline.results.Results;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A campaign's result folder. Until all runs have finished it holds a bookmark, by which the campaign resumes. */
record CampaignFolder(Path path) {
    /**
     * @param seed of the combinations that give none
     * @param plan a hash of all that decides the runs
     */
    record Bookmark(long seed, String backend, Map<String, String> plugins, long plan) {
        static Bookmark of(long seed, String backend, Map<String, String> plugins, CampaignPlan plan) {
            CampaignCourse course = plan.course();
            long hash = hash(course.name() + course.repetitions() + " " + course.parallelism()
                    + course.groups().getFirst().search().isPresent());
            for (CampaignPlan.Combination combination : plan.combinations()) {
                hash = hash(hash + PlanWriter.yaml(combination.first()) + combination.jvmOptions());
            }
            return new Bookmark(seed, backend, new TreeMap<>(plugins), hash);
        }

        /** For a campaign in a cluster. */
        static Bookmark of(long seed, String backend, String snapshot) {
            return new Bookmark(seed, backend, Map.of(), hash(snapshot));
        }

        private static long hash(String text) {
            return Fingerprint.of(Bytes.wrap(text.getBytes(StandardCharsets.UTF_8)));
        }
    }

    private static final String BOOKMARK = "unfinished.json";

    /** Empty unless the folder holds a campaign that has not finished. */
    static Optional<Bookmark> bookmarkIn(@Nullable Path folder) throws IOException {
        if (folder == null || !Files.isRegularFile(folder.resolve(BOOKMARK))) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    new ObjectMapper().readValue(folder.resolve(BOOKMARK).toFile(), Bookmark.class));
        } catch (JacksonException _) {
            throw new BadInput(
                    "--out",
                    folder.resolve(BOOKMARK) + " is damaged, so the campaign cannot resume",
                    "name a new folder");
        }
    }

    /** Empty unless the folder holds this campaign, unfinished. One that holds another is refused. */
    static Optional<CampaignFolder> resume(@Nullable Path folder, Bookmark bookmark) throws IOException {
        Optional<Bookmark> earlier = bookmarkIn(folder);
        if (earlier.isPresent() && !earlier.get().equals(bookmark)) {
            throw new BadInput(
                    "--out",
                    "'" + folder + "' holds an unfinished campaign with other files, settings, plug-ins or backend",
                    "repeat its command exactly, or name a new folder");
        }
        return earlier.map(_ -> new CampaignFolder(Objects.requireNonNull(folder)));
    }

    void forget() throws IOException {
        Files.deleteIfExists(path.resolve(BOOKMARK));
    }

    void begin(Bookmark bookmark) throws IOException {
        Files.writeString(path.resolve(BOOKMARK), Results.json(bookmark));
    }

    /** Writes {@code campaign.json} and the report. The bookmark goes once all runs have finished. */
    void save(CampaignSummary summary, Terminal terminal) throws IOException {
        Results.save(path, summary);
        if (summary.partial()) {
            terminal.note("to resume, repeat the command with --out " + path);
        } else {
            forget();
        }
    }

    /** The result of this run, if an earlier attempt finished it. One that was cut off is moved aside. */
    Optional<Summary> earlier(String name) throws IOException {
        Path run = path.resolve(name);
        if (Files.exists(run.resolve("summary.json")) || Files.exists(run.resolve("spool"))) {
            Summary summary = Results.finish(run);
            if (!summary.wasCutOff() || summary.safety() == Summary.Safety.VIOLATED) {
                return Optional.of(summary);
            }
        }
        if (Files.exists(run)) {
            Path aside = OutFolder.createNumbered(path.resolve("interrupted").resolve(name));
            Files.move(run, aside, StandardCopyOption.REPLACE_EXISTING);
        }
        return Optional.empty();
    }
}

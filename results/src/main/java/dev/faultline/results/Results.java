package dev.faultline.results;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.faultline.model.BadInput;
import dev.faultline.model.status.CheckSummary;
import dev.faultline.model.status.Summary;
import dev.faultline.results.report.ComparisonReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Result folders. Each method throws {@link BadInput} for a folder that is no result or whose run is still going, and
 * {@link UncheckedIOException} with a message for the user if the disk fails.
 */
public final class Results {
    private Results() {}

    /**
     * Turns a run's spool into its database, summary and report, also if the run was killed. A finished run stays as it
     * is. The spool goes last, so after a failure or a crash this can be done again.
     */
    public static Summary finish(Path dir) {
        var folder = new ResultFolder(dir);
        return finishSpool(folder).orElseGet(() -> storedSummary(folder));
    }

    /** Makes a run partial that took its end for an orderly one. Its figures stay. */
    public static void markInterrupted(Path dir, String detail) throws IOException {
        Summary stored = finish(dir);
        if (stored.ending() == Summary.Ending.COMPLETED) {
            ObjectNode marked = Json.MAPPER.valueToTree(stored);
            marked.put("ending", Summary.Ending.INTERRUPTED.toString())
                    .put("endingDetail", detail)
                    .put("partial", true)
                    .put("passed", false)
                    .withArray("warnings")
                    .add(detail);
            var folder = new ResultFolder(dir);
            ResultFolder.replace(folder.summary(), json(Json.MAPPER.treeToValue(marked, Summary.class)));
            ResultFolder.replace(folder.report(), Reports.of(List.of(dir)));
        }
    }

    /** Finishes the run first if need be. Bad SQL throws {@link BadInput}, possibly after some rows. */
    public static void query(Path dir, String sql, RowSink sink) {
        var folder = new ResultFolder(dir);
        finishSpool(folder);
        folder.require(folder.database());
        new Query(folder, sql).answer(sink);
    }

    /** Writes a campaign's {@code campaign.json} and its report, beside the folders of its runs. */
    public static void save(Path dir, CampaignSummary summary) throws IOException {
        var folder = new ResultFolder(dir);
        Path file = folder.campaign();
        try {
            ResultFolder.replace(file, json(summary));
            file = folder.report();
            ResultFolder.replace(file, ComparisonReport.of(summary));
        } catch (IOException e) {
            throw new IOException(
                    file + " could not be written (" + Failures.describe(e) + "); the runs' results are kept", e);
        }
    }

    /** Writes a PerformanceCheck's {@code check.json}, which marks its folder as finished. */
    public static void save(Path dir, CheckSummary summary) throws IOException {
        ResultFolder.replace(dir.resolve(CheckSummary.FILE), json(summary));
    }

    /** Empty unless the folder holds a finished PerformanceCheck. */
    public static Optional<CheckSummary> check(Path dir) throws IOException {
        Path file = dir.resolve(CheckSummary.FILE);
        return Files.exists(file)
                ? Optional.of(Json.MAPPER.readValue(file.toFile(), CheckSummary.class))
                : Optional.empty();
    }

    /** The text of {@code summary.json}, {@code campaign.json} or {@code check.json}. */
    public static String json(Record summary) {
        try {
            return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(summary) + "\n";
        } catch (JacksonException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Empty if the run was finished by another. */
    private static Optional<Summary> finishSpool(ResultFolder folder) {
        if (!Files.isRegularFile(folder.spool())) {
            return Optional.empty();
        }
        // A file's lock is the whole process's, and one load keeps the cores busy anyway.
        synchronized (Results.class) {
            try (SpoolFile spool = SpoolFile.openToFinish(folder)) {
                return Files.exists(folder.spool())
                        ? Optional.of(build(folder, new Recording(folder, spool.channel())))
                        : Optional.empty();
            } catch (IOException | SQLException e) {
                if (e instanceof NoSuchFileException && !Files.exists(folder.spool())) {
                    return Optional.empty();
                }
                throw new UncheckedIOException(
                        folder.path() + ": the result could not be finished (" + Failures.describe(e)
                                + "); the recording is kept, and the next faultline query tries again",
                        new IOException(e));
            }
        }
    }

    private static Summary build(ResultFolder folder, Recording recording) throws IOException, SQLException {
        ResultFolder scratch = folder.newScratch();
        CompletableFuture<Figures> computing = CompletableFuture.supplyAsync(
                () -> figures(recording),
                task -> Thread.ofPlatform().name("figures").daemon().start(task));
        Summary summary;
        try {
            try (var tables = new Tables(scratch)) {
                SafetyCheck.Verdict verdict = tables.load(recording);
                Figures figures = join(computing);
                tables.save(figures.history().leaderChanges());
                summary = figures.summary(verdict, tables.divergence());
            }
            ResultFolder.replace(folder.report(), Reports.ofRun(scratch, summary));
            Files.move(scratch.database(), folder.database(), REPLACE_EXISTING);
        } finally {
            scratch.delete();
        }
        ResultFolder.replace(folder.summary(), json(summary));
        Files.delete(folder.spool());
        return summary;
    }

    private static Figures figures(Recording recording) {
        try {
            return new Figures(recording);
        } catch (IOException e) {
            throw new CompletionException(e);
        }
    }

    private static Figures join(CompletableFuture<Figures> computing) throws IOException {
        try {
            return computing.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw e;
        }
    }

    private static Summary storedSummary(ResultFolder folder) {
        folder.require(folder.summary());
        try {
            JsonNode stored = Json.MAPPER.readTree(Files.readAllBytes(folder.summary()));
            if (!stored.path(Tables.FORMAT_VERSION).isInt()) {
                throw folder.damaged(folder.summary(), "it has no format version");
            }
            folder.requireVersion(stored.path(Tables.FORMAT_VERSION).asInt());
            return Json.MAPPER.treeToValue(stored, Summary.class);
        } catch (JacksonException e) {
            throw folder.damaged(folder.summary(), e.getOriginalMessage());
        } catch (IOException e) {
            throw folder.damaged(folder.summary(), Failures.describe(e));
        }
    }
}

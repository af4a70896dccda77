package dev.faultline.results;

import com.fasterxml.jackson.core.JacksonException;
import dev.faultline.model.BadInput;
import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary.Finished;
import dev.faultline.results.CampaignSummary.Probe;
import dev.faultline.results.report.ComparisonReport;
import dev.faultline.results.report.RunReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.yaml.snakeyaml.error.YAMLException;

/** Makes reports from stored results. */
public final class Reports {
    private Reports() {}

    /** The page for one run or campaign, or else one that compares all the runs in these folders. */
    public static String of(List<Path> dirs) throws IOException {
        if (dirs.size() > 1) {
            return ComparisonReport.of(compare(dirs));
        }
        var folder = new ResultFolder(dirs.getFirst());
        Optional<CampaignSummary> campaign = campaignIn(folder);
        if (campaign.isPresent()) {
            return ComparisonReport.of(campaign.get());
        }
        Summary summary = Results.finish(folder.path());
        folder.require(folder.database());
        try {
            return ofRun(folder, summary);
        } catch (SQLException e) {
            throw folder.damaged(folder.database(), Failures.describe(e));
        }
    }

    public static void write(Path file, String page) throws IOException {
        try {
            ResultFolder.replace(file, page);
        } catch (IOException e) {
            throw new IOException(file + " could not be written (" + Failures.describe(e) + ")", e);
        }
    }

    static String ofRun(ResultFolder folder, Summary summary) throws IOException, SQLException {
        try (Connection database = Database.open(folder.database(), "READ_ONLY", Map.of("temp_directory", ""))) {
            String page = RunReport.of(summary, database);
            Database.requireWholeAnswer(database);
            return page;
        }
    }

    private static CampaignSummary compare(List<Path> dirs) throws IOException {
        var entries = new ArrayList<Comparison.Entry>();
        var campaigns = new ArrayList<CampaignSummary>();
        for (Path dir : dirs) {
            Optional<CampaignSummary> campaign = campaignIn(new ResultFolder(dir));
            if (campaign.isEmpty()) {
                entries.add(new Comparison.Entry(new Finished(dir.toString(), Results.finish(dir)), settingOf(dir)));
            } else {
                campaigns.add(campaign.get());
                for (CampaignSummary.Group group : campaign.get().groups()) {
                    entries.addAll(entriesOf(dir, group));
                }
            }
        }
        return Comparison.of(entries, campaigns);
    }

    /** Repetitions stay together, though their roles fell on other replicas or their searches ended at other rates. */
    private static List<Comparison.Entry> entriesOf(Path dir, CampaignSummary.Group group) throws IOException {
        if (!group.lost().isEmpty()) {
            throw new BadInput(
                    dir + " has no result of " + group.lost().getFirst().run() + ", which may have been its worst run",
                    "name the folders of the runs to compare");
        }
        var entries = new ArrayList<Comparison.Entry>();
        for (String folder : group.folders()) {
            Map<String, Object> setting = settingOf(dir.resolve(group.folders().getFirst()));
            if (group.capacity() != null) {
                setting.remove("workload.rate");
            }
            entries.add(new Comparison.Entry(
                    new Finished(
                            dir.resolve(folder).toString(),
                            Results.finish(dir.resolve(folder)),
                            searchFor(folder, group, dir)),
                    setting));
        }
        return entries;
    }

    /** The probes of the search for which this run stands. */
    private static List<Probe> searchFor(String folder, CampaignSummary.Group group, Path dir) {
        return group.probes().stream()
                .filter(standing -> standing.folder().equals(folder))
                .flatMap(standing ->
                        group.probes().stream().filter(probe -> probe.repetition() == standing.repetition()))
                .map(probe -> new Probe(
                        probe.repetition(),
                        probe.rate(),
                        probe.passed(),
                        dir.resolve(probe.folder()).toString(),
                        probe.warnings()))
                .toList();
    }

    private static Map<String, Object> settingOf(Path run) throws IOException {
        var folder = new ResultFolder(run);
        folder.require(folder.experiment());
        try {
            return Comparison.settingOf(Results.finish(run), Files.readString(folder.experiment()));
        } catch (YAMLException _) {
            throw folder.damaged(folder.experiment(), "it is not YAML");
        }
    }

    private static Optional<CampaignSummary> campaignIn(ResultFolder folder) throws IOException {
        if (!Files.isRegularFile(folder.campaign())) {
            return Optional.empty();
        }
        try {
            CampaignSummary campaign = Json.MAPPER.readValue(folder.campaign().toFile(), CampaignSummary.class);
            folder.requireVersion(campaign.formatVersion());
            return Optional.of(campaign);
        } catch (JacksonException e) {
            throw folder.damaged(folder.campaign(), e.getOriginalMessage());
        }
    }
}

package dev.faultline.cli;

import dev.faultline.cli.fetch.Store;
import dev.faultline.cli.fetch.Stored;
import dev.faultline.cli.fetch.StoredCampaign;
import dev.faultline.cli.fetch.StoredResult;
import dev.faultline.model.BadInput;
import dev.faultline.results.CampaignSummary;
import dev.faultline.results.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "fetch",
        description = "Copy a result out of a cluster, with kubectl.",
        sortOptions = false,
        footer = {"", "It also works after the resource has been deleted."})
final class FetchCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            paramLabel = "NAME",
            description = "An Experiment, a Campaign or a PerformanceCheck, or an ID that faultline results shows.")
    String name = "";

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    OutOption out = new OutOption();

    FetchCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Stored stored = Store.read(namespace.name, terminal::note).find(name);
        Path folder = out.claim(stored.name());
        terminal.println(
                switch (stored) {
                    case StoredResult result -> fetch(result, folder);
                    case StoredCampaign campaign -> fetch(campaign, folder);
                });
        return 0;
    }

    private String fetch(StoredResult result, Path folder) throws IOException, InterruptedException {
        if (!result.copyTo(folder)) {
            out.release(folder);
            throw new BadInput("the run has not started, so it has no result", "see the experiment's status for why");
        }
        return Results.check(folder)
                .map(check -> CheckText.of(check, folder))
                .orElseGet(() -> SummaryText.of(Results.finish(folder)) + "\n\nResult: " + folder);
    }

    private static String fetch(StoredCampaign campaign, Path folder) throws IOException, InterruptedException {
        CampaignSummary summary = campaign.collectIn(folder);
        Results.save(folder, summary);
        return CampaignText.of(summary) + "\n\nResult: " + folder;
    }
}

package dev.faultline.cli;

import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary;
import dev.faultline.results.Results;
import java.nio.file.Path;

/** Prints what {@code run} has found, on any backend, and gives its exit status. */
record Conclusion(Terminal terminal, boolean json) {
    int of(Path folder, Interruption interruption) {
        terminal.status("checking safety and writing the result");
        Summary summary = Results.finish(folder);
        terminal.clearStatus();
        print(summary.experiment() + ": " + SummaryText.verdict(summary), summary, SummaryText.of(summary), folder);
        return summary.wasOnlyInterrupted() && interruption.requested()
                ? interruption.exitStatus()
                : summary.exitStatus();
    }

    int of(CampaignSummary summary, Path folder, Interruption interruption) {
        print(summary.campaign() + ": " + CampaignText.verdict(summary), summary, CampaignText.of(summary), folder);
        return summary.partial() && !summary.violatedSafety() && interruption.requested()
                ? interruption.exitStatus()
                : summary.exitStatus();
    }

    private void print(String verdict, Record summary, String text, Path folder) {
        if (json) {
            terminal.note(verdict);
            terminal.print(Results.json(summary));
        } else {
            terminal.note("");
            terminal.println(text);
            terminal.println("\nResult: " + folder);
        }
    }
}

package dev.faultline.cli;

import dev.faultline.cli.fetch.StoredResult;
import dev.faultline.results.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "fetch",
        description = "Copy a run's result out of a cluster, with kubectl.",
        sortOptions = false,
        footer = {"", "It also works after the Experiment has been deleted."})
final class FetchCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            paramLabel = "NAME",
            description =
                    "An Experiment or a PerformanceCheck, or an earlier run of one by its label faultline.dev/run.")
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
        StoredResult result = StoredResult.find(name, namespace.name, terminal::note);
        Path folder = out.claim(result.experiment());
        result.copyTo(folder);
        terminal.println(Results.check(folder)
                .map(check -> CheckText.of(check, folder))
                .orElseGet(() -> SummaryText.of(Results.finish(folder)) + "\n\nResult: " + folder));
        return 0;
    }
}

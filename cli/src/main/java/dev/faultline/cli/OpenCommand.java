package dev.faultline.cli;

import dev.faultline.cli.fetch.PageTunnel;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "open",
        description = "Reach the live page of a run in a cluster, with kubectl.",
        sortOptions = false,
        footer = {"", "It prints the address, and keeps it open until Ctrl-C or the run's end."})
final class OpenCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "NAME", description = "A running Experiment.")
    String name = "";

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    OpenCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        PageTunnel.open(name, namespace.name, address -> {
            terminal.println(address);
            terminal.flush();
            terminal.note("open this address in a browser; Ctrl-C closes it, and the run goes on");
        });
        terminal.note("the connection to the run has ended");
        return 0;
    }
}

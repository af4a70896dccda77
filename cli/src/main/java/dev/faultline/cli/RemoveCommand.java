package dev.faultline.cli;

import dev.faultline.cli.fetch.Store;
import dev.faultline.cli.fetch.Stored;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "remove",
        description = "Delete results from a cluster for good, with kubectl.",
        sortOptions = false,
        footer = {"", "It removes none if one of them is unknown, ambiguous or still being written."})
final class RemoveCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            paramLabel = "NAME",
            arity = "1..*",
            description = "An ID that faultline results shows, or a NAME that has one result.")
    List<String> names = new ArrayList<>();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    RemoveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Store store = Store.read(namespace.name, terminal::note);
        for (Stored result : names.stream().map(store::findRemovable).toList()) {
            result.remove();
            terminal.println("removed " + result.id());
        }
        return 0;
    }
}

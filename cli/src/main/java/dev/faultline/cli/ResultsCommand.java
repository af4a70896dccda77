package dev.faultline.cli;

import dev.faultline.cli.fetch.Store;
import dev.faultline.model.planning.Entries;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "results",
        description = "List the results that a cluster stores, with kubectl.",
        sortOptions = false,
        footer = {"", "fetch and remove take an ID or a NAME."})
final class ResultsCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Option(names = "--json", description = "Print an array of objects in place of the table.")
    boolean json;

    ResultsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Map<String, Object>> rows = Store.read(namespace.name, terminal::note).entries().stream()
                .map(entry -> new Entries()
                        .put("id", entry.id())
                        .put("name", entry.name())
                        .put("kind", entry.kind())
                        .put("state", entry.state())
                        .put("volumes", entry.volumes())
                        .put("size", entry.size())
                        .put("created", entry.created().toString())
                        .map())
                .toList();
        if (json) {
            terminal.printJson(rows);
        } else if (rows.isEmpty()) {
            terminal.note("this namespace has no results; -n names another");
        } else {
            var table = new Table(terminal::println);
            table.columns(rows.getFirst().keySet().stream()
                    .map(name -> name.toUpperCase(Locale.ROOT))
                    .toList());
            rows.forEach(row -> table.add(row.values().toArray()));
            table.finish();
        }
        return 0;
    }
}

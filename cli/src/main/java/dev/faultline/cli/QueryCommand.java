package dev.faultline.cli;

import dev.faultline.results.Results;
import dev.faultline.results.RowSink;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "query",
        description = "Run SQL on a run's raw data.",
        sortOptions = false,
        footer = {
            "",
            "Examples:",
            "  faultline query RUN 'show tables'",
            "  faultline query RUN 'select max(confirmed_ns - intended_ns) from requests'"
        })
final class QueryCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "RUN", description = "A result folder.")
    Path run = Path.of("");

    @Parameters(index = "1", paramLabel = "SQL", description = "A statement in DuckDB's SQL. The data is read-only.")
    String sql = "";

    @Option(names = "--json", description = "Print an array of row objects.")
    boolean json;

    QueryCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (json) {
            var rows = new JsonRows();
            Results.query(run, sql, rows);
            terminal.println(rows.any ? "\n]" : "[]");
        } else {
            var table = new Table(terminal::println);
            Results.query(run, sql, table);
            table.finish();
        }
        return 0;
    }

    /** Prints each row as it comes, as a result may not fit in memory. */
    private final class JsonRows implements RowSink {
        private List<String> names = List.of();
        private boolean any;

        @Override
        public void columns(List<String> names) {
            this.names = names;
        }

        @Override
        public void row(List<@Nullable Object> values) {
            var row = new LinkedHashMap<String, @Nullable Object>();
            for (int i = 0; i < names.size(); i++) {
                row.put(names.get(i), values.get(i));
            }
            terminal.print((any ? ",\n  " : "[\n  ") + Json.line(row));
            any = true;
        }
    }
}

package dev.faultline.results;

import dev.faultline.model.BadInput;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/** A user's SQL on a finished run. It can read that database and nothing else, and write nothing. */
final class Query {
    private final ResultFolder folder;
    private final String sql;

    Query(ResultFolder folder, String sql) {
        this.folder = folder;
        this.sql = sql;
    }

    void answer(RowSink sink) {
        if (sql.isBlank()) {
            throw new BadInput("the SQL is empty", "try SHOW TABLES");
        }
        try (Connection connection = open(true)) {
            try (Statement statement = connection.createStatement()) {
                if (!statement.execute(sql)) {
                    throw new BadInput("the SQL gives no rows", "end it with a query, such as SELECT");
                }
                try (ResultSet rows = statement.getResultSet()) {
                    copy(rows, sink);
                }
            }
            requireWholeAnswer(connection);
        } catch (SQLException e) {
            throw refusal(e);
        }
    }

    private void requireWholeAnswer(Connection streamed) throws SQLException {
        try {
            Database.requireWholeAnswer(streamed);
        } catch (SQLException aborted) {
            // Only a query that is not streamed tells why it failed.
            try (Connection connection = open(false)) {
                Database.execute(connection, sql);
            }
            throw new BadInput("the query failed part way, so its answer is incomplete", "run it again");
        }
    }

    private Connection open(boolean streaming) throws SQLException {
        Connection connection;
        try {
            connection = Database.open(
                    folder.database(),
                    "READ_ONLY",
                    Map.of(DuckDBDriver.JDBC_STREAM_RESULTS, String.valueOf(streaming), "temp_directory", ""));
        } catch (SQLException e) {
            throw folder.damaged(folder.database(), Failures.describe(e));
        }
        try (Statement statement = connection.createStatement()) {
            // Without external access, COPY could still overwrite the database's own file.
            statement.execute(
                    "SET enable_external_access = false; SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true");
            folder.requireVersion(formatVersion(statement));
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private int formatVersion(Statement statement) {
        try (ResultSet version = statement.executeQuery(
                "SELECT max(value)::INTEGER FROM run_info WHERE name = '" + Tables.FORMAT_VERSION + "'")) {
            version.next();
            return version.getInt(1);
        } catch (SQLException e) {
            throw folder.damaged(folder.database(), "it has no format version");
        }
    }

    private static BadInput refusal(SQLException failure) {
        String message = Failures.describe(failure)
                .replaceFirst("(?s)^.*unsuccessful or closed pending query result\\s*Error: ", "");
        // The rest repeats the SQL under a caret.
        String cause = message.split("\\R+LINE \\d+:", 2)[0]
                .strip()
                .replaceAll("\\s*\\R\\s*", " ")
                .replaceFirst("[.!]$", "");
        boolean beyondQuery = Stream.of("read-only", "Permission Error", "has been locked", "Out of Memory")
                .anyMatch(cause::contains);
        return new BadInput(
                "SQL",
                cause,
                beyondQuery
                        ? "a query only reads its result, in memory, so for more open a copy of run.duckdb in DuckDB"
                        : "SHOW TABLES lists the tables, and DESCRIBE NAME the columns of one");
    }

    private static void copy(ResultSet rows, RowSink sink) throws SQLException {
        List<String> names = distinctNames(rows.getMetaData());
        sink.columns(names);
        while (rows.next()) {
            List<@Nullable Object> values = new ArrayList<>(names.size());
            for (int column = 1; column <= names.size(); column++) {
                values.add(plain(rows.getObject(column)));
            }
            sink.row(values);
        }
    }

    /** A repeated name gets a number that makes it no other column's name. */
    private static List<String> distinctNames(ResultSetMetaData columns) throws SQLException {
        List<String> names = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            names.add(columns.getColumnLabel(column));
        }
        Set<String> taken = new HashSet<>(names);
        Set<String> seen = new HashSet<>();
        names.replaceAll(name -> seen.add(name)
                ? name
                : IntStream.iterate(1, n -> n + 1)
                        .mapToObj(n -> name + "_" + n)
                        .filter(taken::add)
                        .findFirst()
                        .orElseThrow());
        return names;
    }

    private static @Nullable Object plain(@Nullable Object value) throws SQLException {
        return switch (value) {
            case null -> null;
            case Double number when !Double.isFinite(number) -> number.toString();
            case Float number when !Float.isFinite(number) -> number.toString();
            case Boolean _, Number _ -> value;
            case Array array -> {
                List<@Nullable Object> elements = new ArrayList<>();
                for (Object element : (Object[]) array.getArray()) {
                    elements.add(plain(element));
                }
                yield elements;
            }
            case DuckDBStruct struct -> plain(struct.getMap());
            case Map<?, ?> map -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                for (Map.Entry<?, ?> field : map.entrySet()) {
                    fields.put(String.valueOf(plain(field.getKey())), plain(field.getValue()));
                }
                yield fields;
            }
            case Blob blob -> HexFormat.of().formatHex(blob.getBytes(1, (int) blob.length()));
            default -> value.toString();
        };
    }
}

package dev.faultline.results;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** Opens DuckDB so that it streams its answers and never reaches for the network. */
final class Database {
    static final String NAME = "run";

    private Database() {}

    /** Attaches the file with these options, since a JDBC URL cannot hold every path, and begins a transaction. */
    static DuckDBConnection open(Path file, String options, Map<String, String> settings) throws SQLException {
        var properties = new Properties();
        properties.setProperty("autoinstall_known_extensions", "false");
        properties.setProperty("autoload_known_extensions", "false");
        properties.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        properties.putAll(settings);
        DuckDBConnection connection = connect(properties);
        String path = file.toAbsolutePath().toString().replace("'", "''");
        try {
            execute(
                    connection,
                    "ATTACH '" + path + "' AS " + NAME + " (TYPE duckdb, " + options + "); USE " + NAME + "; BEGIN");
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Takes DuckDB's start, some tenths of a second, off the end of a run that can spare a core. */
    static void startInBackground() {
        Thread.ofPlatform().name("duckdb-start").daemon().start(() -> {
            try {
                connect(new Properties()).close();
            } catch (SQLException | UncheckedIOException _) {
                // Opening the result fails in the same way, and reports it.
            }
        });
    }

    private static DuckDBConnection connect(Properties properties) throws SQLException {
        try {
            return DuckDBConnection.newConnection("jdbc:duckdb:", false, null, properties);
        } catch (LinkageError e) {
            throw new UncheckedIOException(
                    "DuckDB could not start: it unpacks 60 MB to " + System.getProperty("java.io.tmpdir")
                            + ", which must have room and allow programs; what was recorded is kept for the next faultline query",
                    new IOException(e));
        }
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /**
     * When a streamed query fails, the driver just ends its rows. But the failure also aborts the open transaction,
     * and that shows in the next statement.
     */
    static void requireWholeAnswer(Connection connection) throws SQLException {
        execute(connection, "SELECT 1");
    }
}

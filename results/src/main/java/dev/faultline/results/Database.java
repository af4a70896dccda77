package dev.faultline.results;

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
        DuckDBConnection connection = DuckDBConnection.newConnection("jdbc:duckdb:", false, null, properties);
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

package dev.faultline.results;

import dev.faultline.model.status.Summary;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Builds {@code run.duckdb}. One thread owns it. */
final class Tables implements AutoCloseable {
    /** The row of {@code run_info} that tells which tables there are. */
    static final String FORMAT_VERSION = "formatVersion";

    private interface Row {
        void appendTo(DuckDBAppender row) throws SQLException;
    }

    /** Carries a failure through the replay of a recording. */
    private static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1;

        final SQLException failure;

        Failed(SQLException failure) {
            super(failure);
            this.failure = failure;
        }
    }

    private final DuckDBConnection connection;
    private final Map<String, DuckDBAppender> appenders = new HashMap<>();
    private final Map<Integer, RunEvent.FaultFired> faults = new HashMap<>();
    private final SafetyCheck safety = new SafetyCheck();
    private long measuredRequests;
    private long warmupRequests;

    Tables(ResultFolder scratch) throws SQLException {
        // An unfinished file is thrown away, so it needs no log. What exceeds the memory limit spills to the folder.
        String spill = scratch.path().resolve("spill").toAbsolutePath().toString();
        connection = Database.open(
                scratch.database(),
                "RECOVERY_MODE no_wal_writes, BLOCK_SIZE 65536",
                Map.of("memory_limit", "384MB", "temp_directory", spill));
    }

    /** Loads all that the recording holds, and compares the replicas' evidence. */
    SafetyCheck.Verdict load(Recording recording) throws IOException, SQLException {
        Database.execute(connection, Bundled.text(Tables.class, "schema.sql"));
        try {
            addInfo(recording.header());
            recording.events(this::addEvent, this::count).toTheEnd();
        } catch (Failed e) {
            throw e.failure;
        }
        flush();
        RequestRows.fill(connection, "requests", recording, Outcome::measured, measuredRequests);
        RequestRows.fill(connection, "warmup_requests", recording, outcome -> !outcome.measured(), warmupRequests);
        return compareEvidence();
    }

    /** As {@link MemoryTrials#DIVERGENCE} gives it. */
    Map<Integer, Long> divergence() throws SQLException {
        var positions = new HashMap<Integer, Long>();
        if (appenders.containsKey("injections")) {
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(MemoryTrials.DIVERGENCE)) {
                while (rows.next()) {
                    positions.put(rows.getInt(1), rows.getLong(2));
                }
            }
            Database.requireWholeAnswer(connection);
        }
        return positions;
    }

    /** Completes the file. */
    void save(List<History.LeaderChange> changes) throws SQLException {
        for (History.LeaderChange change : changes) {
            appender("leader_changes")
                    .beginRow()
                    .append(change.atNs())
                    .append(change.view())
                    .append(change.previous())
                    .append(change.leader())
                    .endRow();
        }
        flush();
        // Closing would hide a failure to write.
        Database.execute(connection, "COMMIT; CHECKPOINT " + Database.NAME);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void count(Outcome outcome) {
        if (outcome.measured()) {
            measuredRequests += outcome.intendedNs().length;
        } else {
            warmupRequests += outcome.intendedNs().length;
        }
    }

    private void addInfo(RunHeader header) {
        Map<String, Object> info = new LinkedHashMap<>();
        info.put(FORMAT_VERSION, Summary.FORMAT_VERSION);
        Json.MAPPER.valueToTree(header).properties().stream()
                .filter(field -> field.getValue().isValueNode())
                .forEach(field -> info.put(field.getKey(), field.getValue().asText()));
        header.environment().forEach(info::putIfAbsent);
        info.forEach((name, value) -> add("run_info", row -> row.append(name).append(value.toString())));
    }

    private void addEvent(RunEvent event) {
        switch (event) {
            case RunEvent.Delivered(int replica, long position, int executed, long batchHash, long repliesHash) ->
                add(
                        "deliveries",
                        row -> row.append(position)
                                .append(replica)
                                .append(safety.trusts(replica))
                                .append(executed)
                                .append(batchHash)
                                .append(repliesHash));
            case RunEvent.StateHashed(int replica, long position, long stateHash) ->
                add(
                        "states",
                        row -> row.append(position)
                                .append(replica)
                                .append(safety.trusts(replica))
                                .append(stateHash));
            default -> {
                safety.record(event);
                addOther(event);
            }
        }
    }

    private void addOther(RunEvent event) {
        switch (event) {
            case RunEvent.FaultFired fired -> {
                faults.put(fired.activation(), fired);
                addFaultEvent(fired.plannedNs(), fired.activation(), "planned");
            }
            case RunEvent.FaultEdited edit -> addFaultEvent(edit.seenNs(), edit.activation(), "edited");
            case RunEvent.FaultStepped(int activation, RunEvent.Step step, long atNs) ->
                addFaultEvent(atNs, activation, step.name().toLowerCase(Locale.ROOT));
            case RunEvent.Injected(long atNs, int activation, long position, var made) ->
                add(
                        "injections",
                        row -> row.append(atNs)
                                .append(activation)
                                .append(made.replica())
                                .append(position)
                                .append(made.symbol())
                                .append(made.address())
                                .append(made.oldBytes())
                                .append(made.newBytes())
                                .append(made.tookUs())
                                .append(made.raced())
                                .append(made.error()));
            case RunEvent.LeaderSeen(long atNs, long view, OptionalInt leader) ->
                add(
                        "leaders",
                        row -> row.append(atNs)
                                .append(view)
                                .append(leader.isPresent() ? Integer.valueOf(leader.getAsInt()) : null));
            case RunEvent.Usage use ->
                add(
                        "resources",
                        row -> row.append(use.atNs())
                                .append(use.replica())
                                .append(use.spanNs())
                                .append(use.cpuNs())
                                .append(
                                        use.memoryBytes().isPresent()
                                                ? Long.valueOf(use.memoryBytes().getAsLong())
                                                : null)
                                .append(use.sentBytes())
                                .append(use.receivedBytes()));
            case RunEvent.Traffic(long atNs, int replica, String type, long sent, long received, long omitted) ->
                add(
                        "messages",
                        row -> row.append(atNs)
                                .append(replica)
                                .append(type)
                                .append(sent)
                                .append(received)
                                .append(omitted));
            case RunEvent.Lied(long atNs, int replica, String deed, String type, long count)
            when count > 0 ->
                add(
                        "lies",
                        row -> row.append(atNs)
                                .append(replica)
                                .append(deed)
                                .append(type)
                                .append(count));
            case RunEvent.Placed placed ->
                add(
                        "nodes",
                        row -> row.append(placed.node())
                                .append(placed.clients())
                                .append(placed.region()));
            case RunEvent.RoundTrip trip ->
                add(
                        "round_trips",
                        row -> row.append(trip.atNs())
                                .append(trip.node())
                                .append(trip.peer())
                                .append(trip.configuredNs())
                                .append(trip.measuredNs()));
            case RunEvent.Timed(long atNs, int replica, String type, long calls, List<Long> sampledNs) ->
                add(
                        "handlers",
                        row -> row.append(atNs)
                                .append(replica)
                                .append(type)
                                .append(calls)
                                .append(sampledNs));
            case RunEvent.Measured(long atNs, int replica, String name, long value) ->
                add(
                        "metrics",
                        row -> row.append(atNs).append(replica).append(name).append(value));
            case RunEvent.Lifecycle(long atNs, int replica, String change, String detail) ->
                addLifecycle(atNs, replica, change, detail);
            case RunEvent.Hosted(long atNs, int replica, String host) -> addLifecycle(atNs, replica, "hosted", host);
            case RunEvent.SidecarRestarted(long atNs, int node, String sidecar) ->
                addLifecycle(atNs, node, "sidecar restarted", sidecar);
            case RunEvent.Distrusted(long atNs, int replica, String reason) ->
                addLifecycle(atNs, replica, "distrusted", reason);
            case RunEvent.EvidenceLost(long atNs, int replica, String reason) ->
                addLifecycle(atNs, replica, "evidence lost", reason);
            default -> {}
        }
    }

    private void addFaultEvent(long atNs, int activation, String event) {
        RunEvent.FaultFired fired =
                Objects.requireNonNull(faults.get(activation), "a step of a fault that never fired");
        add(
                "fault_events",
                row -> row.append(atNs)
                        .append(activation)
                        .append(fired.name())
                        .append(fired.kind())
                        .append(fired.replicas())
                        .append(event));
    }

    private void addLifecycle(long atNs, int replica, String change, String detail) {
        add("lifecycle", row -> row.append(atNs).append(replica).append(change).append(detail));
    }

    /** A replica may lag by any distance, or start over. In order of position, the check needs only one at a time. */
    private SafetyCheck.Verdict compareEvidence() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet evidence = statement.executeQuery("""
                        SELECT position, replica, executed, batch_hash, replies_hash FROM deliveries WHERE trusted
                        UNION ALL SELECT position, replica, -1, state_hash, 0 FROM states WHERE trusted
                        ORDER BY position""")) {
            long current = Long.MIN_VALUE;
            while (evidence.next()) {
                long position = evidence.getLong(1);
                if (position != current) {
                    safety.forgetPositions();
                    current = position;
                }
                int replica = evidence.getInt(2);
                int executed = evidence.getInt(3);
                if (executed < 0) {
                    safety.compare(new RunEvent.StateHashed(replica, position, evidence.getLong(4)));
                } else {
                    safety.compare(new RunEvent.Delivered(
                            replica, position, executed, evidence.getLong(4), evidence.getLong(5)));
                }
            }
        }
        Database.requireWholeAnswer(connection);
        return safety.verdict();
    }

    private void add(String table, Row row) {
        try {
            DuckDBAppender appender = appender(table);
            row.appendTo(appender.beginRow());
            appender.endRow();
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    private DuckDBAppender appender(String table) throws SQLException {
        DuckDBAppender appender = appenders.get(table);
        if (appender == null) {
            appender = connection.createAppender(Database.NAME, "main", table);
            appenders.put(table, appender);
        }
        return appender;
    }

    private void flush() throws SQLException {
        for (DuckDBAppender appender : appenders.values()) {
            appender.flush();
        }
    }
}

package dev.faultline.results;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;

/** Lets DuckDB pull a recording's requests as rows, which is three times as fast as appending them. */
final class RequestRows implements DuckDBTableFunction<Object, Object, Object> {
    /** From here on several threads load a table. Below it one does, so that a seed also repeats the order of the rows. */
    static final long MANY_ROWS = 2_000_000;

    private static final int MOST_THREADS = 4;

    /** A part of a batch, from this index on. */
    private record Slice(Outcome batch, int from, int count) {}

    private final int threads;
    private final int replicas;

    // Guarded by this.
    private final Queue<Outcome> batches = new ArrayDeque<>();
    private final Recording.Replay replay;
    private long rowsLeft;
    private int nextInBatch;

    private RequestRows(Recording recording, Predicate<Outcome> wanted, long rows) {
        rowsLeft = rows;
        threads = rows < MANY_ROWS ? 1 : MOST_THREADS;
        replicas = recording.header().replicas();
        replay = recording.requests(_ -> {}, outcome -> {
            if (wanted.test(outcome)) {
                batches.add(outcome);
            }
        });
    }

    /** {@code rows} is how many requests the wanted batches have. */
    static void fill(Connection connection, String table, Recording recording, Predicate<Outcome> wanted, long rows)
            throws SQLException {
        try (var function = DuckDBFunctions.tableFunction()) {
            function.withName("recorded_" + table)
                    .withFunction(new RequestRows(recording, wanted, rows))
                    .register(connection);
        }
        Database.execute(connection, "SET preserve_insertion_order = " + (rows < MANY_ROWS));
        Database.execute(connection, "INSERT INTO " + table + " FROM recorded_" + table + "()");
        Database.execute(connection, "RESET preserve_insertion_order");
    }

    @Override
    public Object bind(DuckDBTableFunctionBindInfo info) {
        Stream.of("request", "intended_ns", "sent_ns", "confirmed_ns")
                .forEach(name -> info.addResultColumn(name, Long.class));
        info.addResultColumn("held_back", Boolean.class);
        info.addResultColumn("client_node", Long.class);
        return this;
    }

    @Override
    public Object init(DuckDBTableFunctionInitInfo info) {
        info.setMaxThreads(threads);
        return this;
    }

    /** Fills one chunk, and returns the number of its rows. */
    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) throws IOException {
        int rows = 0;
        for (Slice slice : take((int) chunk.capacity())) {
            copy(slice, chunk, rows);
            rows += slice.count();
        }
        return rows;
    }

    private synchronized List<Slice> take(int capacity) throws IOException {
        var slices = new ArrayList<Slice>();
        int room = capacity;
        while (room > 0 && rowsLeft > 0) {
            Outcome batch = batches.peek();
            if (batch == null) {
                if (replay.isOver()) {
                    throw new IOException("the recording changed while it was read");
                }
                replay.advance();
                continue;
            }
            int count = Math.min(room, batch.intendedNs().length - nextInBatch);
            slices.add(new Slice(batch, nextInBatch, count));
            room -= count;
            rowsLeft -= count;
            nextInBatch += count;
            if (nextInBatch == batch.intendedNs().length) {
                batches.remove();
                nextInBatch = 0;
            }
        }
        return slices;
    }

    private void copy(Slice slice, DuckDBDataChunkWriter chunk, int firstRow) {
        Outcome batch = slice.batch();
        DuckDBWritableVector request = chunk.vector(0);
        DuckDBWritableVector intended = chunk.vector(1);
        DuckDBWritableVector sent = chunk.vector(2);
        DuckDBWritableVector confirmed = chunk.vector(3);
        DuckDBWritableVector heldBack = chunk.vector(4);
        DuckDBWritableVector node = chunk.vector(5);
        for (int row = firstRow, index = slice.from(); row < firstRow + slice.count(); row++, index++) {
            request.setLong(row, batch.offered().firstRequest() + index);
            intended.setLong(row, batch.intendedNs()[index]);
            setIf(batch.sent(), sent, row, batch.offered().sentNs());
            setIf(batch.confirmed(), confirmed, row, batch.confirmedNs());
            heldBack.setBoolean(row, batch.offered().heldBack());
            setIf(batch.sent(), node, row, (long) replicas + batch.offered().site());
        }
    }

    private static void setIf(boolean present, DuckDBWritableVector column, int row, long value) {
        if (present) {
            column.setLong(row, value);
        } else {
            column.setNull(row);
        }
    }
}

package dev.faultline.results;

import dev.faultline.model.status.Summary;
import java.nio.file.Path;

public final class Results {
    private Results() {}

    public static Summary finish(Path dir) {
        throw new UnsupportedOperationException();
    }

    public static void query(Path dir, String sql, RowSink sink) {
        throw new UnsupportedOperationException();
    }
}

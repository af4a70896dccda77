package dev.faultline.results;

import java.nio.file.Path;

public final class Spool implements Recorder, AutoCloseable {
    public static Spool create(Path dir, RunInfo info) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void record(RunEvent event) {}

    @Override
    public void close() {}
}

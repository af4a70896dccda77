package dev.faultline.results;

import dev.faultline.model.BadInput;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Limits;
import dev.faultline.model.planning.PlanWriter;
import dev.faultline.model.spec.PodsSpec;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Records a run into its result folder, for {@link Results#finish}. A thread of its own writes the events, so the run
 * waits only if the disk falls far behind, and the result then says so.
 */
public final class Spool implements Recorder, AutoCloseable {
    private static final long MOST_QUEUED_BYTES = 32 << 20;
    private static final long WAKING_BYTES = 1 << 20;
    private static final long EVENT_BYTES = 64;
    private static final long WRITE_INTERVAL_MS = 50;

    private final ResultFolder folder;
    private final WritableByteChannel channel;
    private final Closeable file;
    private final @Nullable PodsSpec pods;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition worthWriting = lock.newCondition();
    private final Condition changed = lock.newCondition();

    // Guarded by the lock.
    private List<RunEvent> queue = new ArrayList<>();
    private long queuedBytes;
    private boolean warnsOfWaiting;
    private boolean closing;
    private boolean stopped;
    private @Nullable UncheckedIOException failure;
    private boolean failureThrown;

    Spool(
            ResultFolder folder,
            WritableByteChannel channel,
            Closeable file,
            boolean inRealTime,
            @Nullable PodsSpec pods) {
        this.pods = pods;
        this.folder = folder;
        this.channel = channel;
        this.file = file;
        warnsOfWaiting = inRealTime;
        Thread.ofPlatform().name("spool").daemon().start(this::writeUntilClosed);
    }

    /** Makes the folder if need be. Throws {@link BadInput} if it is not empty, or cannot be written. */
    public static Spool create(Path dir, RunInfo info) {
        var folder = new ResultFolder(dir);
        try {
            Files.createDirectories(dir);
            SpoolFile file = SpoolFile.create(folder, info);
            boolean simulated = info.environment().containsKey(RunInfo.COST_MODEL);
            if (simulated) {
                Database.startInBackground();
            }
            return new Spool(folder, file.channel(), file, !simulated, info.pods());
        } catch (IOException e) {
            throw folder.refusal(
                    "the result cannot be written here (" + Failures.describe(e) + ")", "name another folder");
        }
    }

    /**
     * After a write has failed, the next call throws {@link UncheckedIOException}. Later ones drop their events, so that
     * the run can still be brought to an end.
     */
    @Override
    public void record(RunEvent event) {
        lock.lock();
        try {
            if (closing) {
                throw new IllegalStateException("The spool is closed");
            }
            awaitRoom();
            if (failure == null) {
                queue.add(event);
                queuedBytes += bytesHeldBy(event);
                if (queuedBytes >= WAKING_BYTES) {
                    worthWriting.signal();
                }
            } else if (!failureThrown) {
                failureThrown = true;
                throw failure;
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns once all is written. Throws {@link UncheckedIOException} if that failed, whatever the run made of it. */
    @Override
    public void close() {
        lock.lock();
        try {
            closing = true;
            worthWriting.signal();
            while (!stopped) {
                changed.awaitUninterruptibly();
            }
            if (failure != null) {
                // A new one, since try-with-resources may add it to the one that record threw.
                throw new UncheckedIOException(failure.getMessage(), new IOException(failure));
            }
        } finally {
            lock.unlock();
        }
    }

    private void awaitRoom() {
        while (queuedBytes >= MOST_QUEUED_BYTES && !stopped) {
            if (warnsOfWaiting) {
                warnsOfWaiting = false;
                queue.add(new RunEvent.Warning(
                        "The run had to wait for the disk that records it, which added to its latencies."));
            }
            changed.awaitUninterruptibly();
        }
    }

    private static long bytesHeldBy(RunEvent event) {
        return switch (event) {
            case RunEvent.Offered offered -> EVENT_BYTES + (long) Long.BYTES * offered.intendedNs().length;
            case RunEvent.Confirmed confirmed -> EVENT_BYTES + (long) Long.BYTES * confirmed.intendedNs().length;
            default -> EVENT_BYTES;
        };
    }

    private void writeUntilClosed() {
        UncheckedIOException failed = null;
        try (file) {
            var writer = new SpoolWriter(channel);
            for (List<RunEvent> events = take(); events != null; events = take()) {
                write(events, writer);
            }
        } catch (Throwable e) { // Also an OutOfMemoryError: the run must hear of anything that ends this thread.
            failed = new UncheckedIOException(
                    folder.path() + ": recording failed (" + Failures.describe(e)
                            + "), which ended the run; what was written before is kept, and the next faultline query finishes it",
                    e instanceof IOException cause ? cause : new IOException(e));
        } finally {
            stop(failed);
        }
    }

    private void write(List<RunEvent> events, SpoolWriter writer) throws IOException {
        RunPlan latest = null;
        for (RunEvent event : events) {
            if (event instanceof RunEvent.Replayable(RunPlan plan)) {
                latest = plan;
            } else {
                writer.append(event);
            }
        }
        // Each plan repeats all the faults of the one before, so only the latest is kept.
        if (latest != null) {
            String yaml = PlanWriter.yaml(latest, pods);
            ResultFolder.replace(folder.experiment(), yaml);
            if (latest.faults().size() > Limits.FAULTS
                    || yaml.getBytes(StandardCharsets.UTF_8).length > Source.MOST_BYTES) {
                writer.append(
                        new RunEvent.Warning(
                                "experiment.yaml lists more faults than a file may hold, so it is a record only and cannot run again."));
            }
        }
        writer.flush();
    }

    /** Null once the spool is closed and all is written. */
    @SuppressWarnings("WaitNotInLoop") // Waking early only makes for a smaller block.
    private @Nullable List<RunEvent> take() throws InterruptedException {
        lock.lock();
        try {
            if (!closing && queuedBytes < WAKING_BYTES) {
                worthWriting.await(WRITE_INTERVAL_MS, TimeUnit.MILLISECONDS);
            }
            List<RunEvent> events = queue;
            queue = new ArrayList<>();
            queuedBytes = 0;
            changed.signalAll();
            return closing && events.isEmpty() ? null : events;
        } finally {
            lock.unlock();
        }
    }

    private void stop(@Nullable UncheckedIOException failed) {
        lock.lock();
        try {
            failure = failed;
            stopped = true;
            queue.clear();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}

package dev.faultline.results;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.faultline.model.BadInput;
import dev.faultline.model.planning.PlanWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An open spool, with the lock that tells other processes what it is open for. The lock dies with its process. */
final class SpoolFile implements Closeable {
    private static final long RECORDING_BYTE = 0;
    private static final long FINISHING_BYTE = 1;

    /** Closing any descriptor of a file drops all of a process's locks on it, so these spools are not opened again. */
    private static final Set<Path> RECORDING_HERE = ConcurrentHashMap.newKeySet();

    private final Path realPath;
    private final FileChannel channel;

    private SpoolFile(Path realPath, FileChannel channel) {
        this.realPath = realPath;
        this.channel = channel;
    }

    /** The spool appears under its name only once it is locked and has its header. */
    static SpoolFile create(ResultFolder folder, RunInfo info) throws IOException {
        Path realPath = realPath(folder);
        Path draft = realPath.resolveSibling("spool.new");
        FileChannel channel = FileChannel.open(draft, CREATE_NEW, WRITE);
        boolean ours = false;
        try {
            // Only one run at a time has the draft, so no other can take the folder after this check.
            folder.requireEmptyBut(draft);
            ours = RECORDING_HERE.add(realPath);
            channel.lock(RECORDING_BYTE, 1, false);
            new SpoolWriter(channel).begin(RunHeader.of(info));
            ResultFolder.replace(folder.experiment(), PlanWriter.yaml(info.plan(), info.pods()));
            Files.move(draft, realPath);
            return new SpoolFile(realPath, channel);
        } catch (IOException | RuntimeException e) {
            if (ours) {
                RECORDING_HERE.remove(realPath);
            }
            channel.close();
            Files.delete(draft);
            throw e;
        }
    }

    /** Waits for another process that is finishing it. In this process, callers take turns. */
    static SpoolFile openToFinish(ResultFolder folder) throws IOException {
        Path realPath = realPath(folder);
        if (RECORDING_HERE.contains(realPath)) {
            throw stillRunning(folder);
        }
        FileChannel channel = FileChannel.open(realPath, READ, WRITE);
        try {
            channel.lock(FINISHING_BYTE, 1, false);
            // Once the spool is gone, nobody records.
            if (channel.tryLock(RECORDING_BYTE, 1, false) == null && Files.exists(realPath)) {
                throw stillRunning(folder);
            }
            return new SpoolFile(realPath, channel);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    FileChannel channel() {
        return channel;
    }

    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            RECORDING_HERE.remove(realPath);
        }
    }

    private static Path realPath(ResultFolder folder) throws IOException {
        return new ResultFolder(folder.path().toRealPath()).spool();
    }

    private static BadInput stillRunning(ResultFolder folder) {
        return folder.refusal("this run is still going", "wait for its end, or stop it");
    }
}

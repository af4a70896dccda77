package dev.faultline.clients.kv;

import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.ClientEmulator;
import dev.faultline.clients.Payloads;
import java.nio.ByteBuffer;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Reads or writes a drawn key, and has each reply checked against all that clients have seen of that key. */
final class Client implements ClientEmulator {
    /** What all clients share. A key's history is created when it is first used. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Shared(
            ApplicationProvider.ClientSetup setup,
            double reads,
            ToIntFunction<RandomGenerator> keys,
            Payloads payloads,
            @Nullable KeyHistory[] histories) {}

    private static final long READING = 0;

    private final Shared shared;
    private int key;
    private long write;
    private long versionAtStart;
    private int era;

    Client(Shared shared) {
        this.shared = shared;
    }

    @Override
    public void nextRequest(ByteBuffer request) {
        key = shared.keys().applyAsInt(shared.setup().random());
        KeyHistory history = history();
        versionAtStart = history.highestSeen();
        era = history.begin();
        write = shared.setup().random().nextDouble() < shared.reads() ? READING : history.nextWrite();
        request.put(write == READING ? Store.READ : Store.WRITE).putInt(key);
        if (write != READING) {
            shared.payloads().put(payloadOf(write), request.putLong(write));
        }
    }

    @Override
    public void onReply(ByteBuffer reply) {
        String anomaly = reply.remaining() < Long.BYTES ? "got no version" : check(reply.getLong(), reply);
        history().end(era);
        if (anomaly != null) {
            String operation = write == READING ? "a read" : "write " + write;
            shared.setup().anomalies().accept("not linearizable: " + operation + " of key " + key + " " + anomaly);
        }
    }

    private @Nullable String check(long version, ByteBuffer value) {
        if (version < versionAtStart + (write == READING ? 0 : 1)) {
            return "got version " + version + ", although version " + versionAtStart + " was confirmed before it began";
        }
        if (write != READING) {
            return history().observe(version, write);
        }
        if (version == 0) {
            return value.hasRemaining() ? "got a value before the first write" : null;
        }
        long seenWrite = value.remaining() < Long.BYTES ? READING : value.getLong();
        return seenWrite > 0 && shared.payloads().matches(payloadOf(seenWrite), value)
                ? history().observe(version, seenWrite)
                : "got a value that nobody wrote";
    }

    private long payloadOf(long number) {
        return 7919L * key + number;
    }

    private KeyHistory history() {
        KeyHistory history = shared.histories()[key];
        if (history == null) {
            history = new KeyHistory();
            shared.histories()[key] = history;
        }
        return history;
    }
}

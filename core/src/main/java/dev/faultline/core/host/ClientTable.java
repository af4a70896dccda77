package dev.faultline.core.host;

import dev.faultline.api.Bundle;
import dev.faultline.api.Bytes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which bundles have been executed, with the replies that a client may still ask for. It is replicated state. */
final class ClientTable {
    private static final class Generator {
        long confirmedBelow;
        final NavigableMap<Long, Bytes> replies = new TreeMap<>();
    }

    private final Map<Integer, Generator> generators = new TreeMap<>();

    boolean hasExecuted(Bundle bundle) {
        Generator generator = generators.get(bundle.generator());
        return generator != null
                && (bundle.sequence() < generator.confirmedBelow || generator.replies.containsKey(bundle.sequence()));
    }

    /** Null if the bundle was not executed, or if its client has confirmed it. */
    @Nullable
    Bytes repliesTo(Bundle bundle) {
        Generator generator = generators.get(bundle.generator());
        return generator == null ? null : generator.replies.get(bundle.sequence());
    }

    void add(Bundle bundle, Bytes replies) {
        Generator generator = generators.computeIfAbsent(bundle.generator(), _ -> new Generator());
        generator.replies.put(bundle.sequence(), replies);
        generator.confirmedBelow =
                Math.max(generator.confirmedBelow, Math.min(bundle.confirmedBelow(), bundle.sequence()));
        generator.replies.headMap(generator.confirmedBelow).clear();
    }

    void save(DataOutput out) throws IOException {
        out.writeInt(generators.size());
        for (var generator : generators.entrySet()) {
            out.writeInt(generator.getKey());
            out.writeLong(generator.getValue().confirmedBelow);
            out.writeInt(generator.getValue().replies.size());
            for (var replies : generator.getValue().replies.entrySet()) {
                out.writeLong(replies.getKey());
                out.writeInt(replies.getValue().length());
                out.write(replies.getValue().toArray());
            }
        }
    }

    void load(DataInput in) throws IOException {
        generators.clear();
        for (int generatorsLeft = in.readInt(); generatorsLeft > 0; generatorsLeft--) {
            var generator = new Generator();
            generators.put(in.readInt(), generator);
            generator.confirmedBelow = in.readLong();
            for (int left = in.readInt(); left > 0; left--) {
                long sequence = in.readLong();
                byte[] replies = new byte[in.readInt()];
                in.readFully(replies);
                generator.replies.put(sequence, Bytes.wrap(replies));
            }
        }
    }
}

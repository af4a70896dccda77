package dev.faultline.simulator;

import dev.faultline.core.Randomness;
import dev.faultline.core.host.Observer.Kind;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Numbers, counts and hashes the events of one execution, draws their durations, and takes the trace's branches. */
final class Steps {
    private static final long ODD = 0x9E37_79B9_7F4A_7C15L;

    private static final class Type {
        final String label;
        final long[] durations;
        long count;

        Type(String label, List<Long> durations) {
            this.label = label;
            this.durations = durations.stream().mapToLong(Long::longValue).toArray();
        }
    }

    private final Trace trace;
    private final Randomness randomness;
    private final RandomGenerator durations;
    private final StepListener listener;
    private final Deque<Trace.Branch> branches;
    private final Map<Kind, Map<String, Type>> types = new EnumMap<>(Kind.class);
    private final CRC32C checksum = new CRC32C();
    private byte[] checksummed = {};
    private Type current = new Type("", List.of());
    private long count;
    private long hash;
    private boolean halted;

    Steps(Trace trace, Randomness randomness, StepListener listener) {
        this.trace = trace;
        this.randomness = randomness;
        this.listener = listener;
        durations = randomness.stream(trace.seed(), "durations");
        branches = new ArrayDeque<>(trace.branches());
        branchIfDue();
    }

    CostModel costs() {
        return trace.costs();
    }

    void arriving(byte[] message) {
        listener.arriving(message);
    }

    void begin(long time, int node, Kind kind, String name, int peer, @Nullable Object message) {
        if (halted) {
            return;
        }
        // Not at the end of the step before: what that one sent draws its delay only when its turn ends.
        branchIfDue();
        count++;
        current = typeOf(kind, name);
        current.count++;
        mix(time);
        mix((long) current.label.hashCode() << Integer.SIZE ^ (long) node << Short.SIZE ^ (peer + 1));
        listener.begin(count, time, node, kind, name, peer, message);
    }

    @SuppressWarnings("ReferenceEquality") // A broadcast sends one array to all.
    void sent(int to, byte[] message, boolean omitted) {
        if (!halted) {
            if (message != checksummed) {
                checksummed = message;
                checksum.reset();
                checksum.update(message, 0, message.length);
            }
            mix(checksum.getValue() << Integer.SIZE | to);
            listener.sent(to, message, omitted);
        }
    }

    /** Returns a duration for the step: zero if none of its type was measured. */
    long end() {
        if (halted) {
            return 0;
        }
        listener.end(hash);
        halted = count >= trace.maxSteps();
        return current.durations.length == 0 ? 0 : current.durations[durations.nextInt(current.durations.length)];
    }

    /** Whether the duration of the present step will cover the signatures that it makes and checks. */
    boolean coversSignatures() {
        return current.durations.length > 0 && costs().source() == CostModel.Source.RUN;
    }

    private void branchIfDue() {
        if (!branches.isEmpty() && branches.getFirst().step() <= count) {
            randomness.branch(branches.removeFirst().seed());
        }
    }

    private Type typeOf(Kind kind, String name) {
        Map<String, Type> ofKind = types.computeIfAbsent(kind, _ -> new HashMap<>());
        Type type = ofKind.get(name);
        if (type == null) {
            String label = kind.type(name);
            type = new Type(label, costs().handlers().getOrDefault(label, List.of()));
            ofKind.put(name, type);
        }
        return type;
    }

    private void mix(long value) {
        hash = Long.rotateLeft((hash ^ value) * ODD, 29);
    }

    /** What is left of the present turn is no part of the execution. */
    void halt() {
        halted = true;
    }

    boolean halted() {
        return halted;
    }

    long count() {
        return count;
    }

    long hash() {
        return hash;
    }

    /** The type of the step that runs, or that ran last. */
    String currentType() {
        return current.label;
    }

    SortedMap<String, Long> counts() {
        var counts = new TreeMap<String, Long>();
        types.values().forEach(ofKind -> ofKind.values().forEach(type -> counts.put(type.label, type.count)));
        return Collections.unmodifiableSortedMap(counts);
    }
}

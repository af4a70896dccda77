package dev.faultline.core.host;

import dev.faultline.api.Batch;
import dev.faultline.api.Bundle;
import dev.faultline.api.Requests;
import dev.faultline.core.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** The bundles that wait at a replica, oldest first. */
final class RequestPool implements Requests {
    /** Above the generators' windows, so what a cut-off replica drops at this limit is long confirmed. */
    private static final long MAX_BYTES = 2L * Bundle.WINDOW_BYTES;

    private record Key(int generator, long sequence) {
        Key(Bundle bundle) {
            this(bundle.generator(), bundle.sequence());
        }
    }

    private final Clock clock;

    /** All of these are older than those in {@link #untaken}. */
    private SequencedMap<Key, Waiting> taken = new LinkedHashMap<>();

    private SequencedMap<Key, Waiting> untaken = new LinkedHashMap<>();
    private long bytes;
    private long lineMovedAt = Long.MIN_VALUE;

    RequestPool(Clock clock) {
        this.clock = clock;
    }

    /** Returns false if the bundle waits already. */
    boolean add(Bundle bundle) {
        var key = new Key(bundle);
        if (taken.containsKey(key) || untaken.putIfAbsent(key, new Waiting(bundle, clock.nanoTime())) != null) {
            return false;
        }
        bytes += bundle.weight();
        while (bytes > MAX_BYTES) {
            remove(oldest().bundle());
        }
        return true;
    }

    void remove(Bundle bundle) {
        var key = new Key(bundle);
        if (anyWaiting() && key.equals(new Key(oldest().bundle()))) {
            lineMovedAt = clock.nanoTime();
        }
        Waiting removed = taken.containsKey(key) ? taken.remove(key) : untaken.remove(key);
        if (removed != null) {
            bytes -= removed.bundle().weight();
        }
    }

    /** Whether this very bundle waits, and not only one of its number. */
    boolean holds(Bundle bundle) {
        var key = new Key(bundle);
        Waiting waiting = taken.getOrDefault(key, untaken.get(key));
        return waiting != null && waiting.bundle().equals(bundle);
    }

    List<Bundle> all() {
        return Stream.concat(taken.values().stream(), untaken.values().stream())
                .map(Waiting::bundle)
                .toList();
    }

    @Override
    public boolean anyWaiting() {
        return !taken.isEmpty() || !untaken.isEmpty();
    }

    @Override
    public Duration stalledFor() {
        return anyWaiting()
                ? Duration.ofNanos(clock.nanoTime() - Math.max(oldest().since(), lineMovedAt))
                : Duration.ZERO;
    }

    @Override
    public boolean anyToTake() {
        return !untaken.isEmpty();
    }

    @Override
    public Batch take(int maxBytes) {
        var bundles = new ArrayList<Bundle>();
        long room = maxBytes;
        while (!untaken.isEmpty()) {
            Map.Entry<Key, Waiting> next = untaken.firstEntry();
            room -= next.getValue().bundle().requests().length();
            if (room < 0 && !bundles.isEmpty()) {
                break;
            }
            untaken.remove(next.getKey());
            taken.put(next.getKey(), next.getValue());
            bundles.add(next.getValue().bundle());
        }
        return new Batch(bundles);
    }

    @Override
    public Collection<Waiting> untaken() {
        return Collections.unmodifiableCollection(untaken.values());
    }

    @Override
    public void putBack() {
        if (!taken.isEmpty()) {
            taken.putAll(untaken);
            untaken = taken;
            taken = new LinkedHashMap<>();
        }
    }

    private Waiting oldest() {
        return (taken.isEmpty() ? untaken : taken).firstEntry().getValue();
    }
}

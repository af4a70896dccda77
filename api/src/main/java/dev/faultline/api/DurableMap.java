package dev.faultline.api;

import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** A sorted map that survives a crash, such as a log. Reads come from memory. */
public interface DurableMap<V> {
    @Nullable
    V get(long key);

    void put(long key, V value);

    /** Removes the keys from {@code from}, inclusive, to {@code to}, exclusive. */
    void removeRange(long from, long to);

    /** A live view that cannot be changed. */
    NavigableMap<Long, V> entries();
}

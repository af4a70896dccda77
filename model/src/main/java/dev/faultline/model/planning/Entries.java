package dev.faultline.model.planning;

import dev.faultline.model.Names;
import dev.faultline.model.Quantities;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds a mapping as it appears in a resource: in order, without what is absent, and in the users' spelling. */
public final class Entries {
    private final Map<String, Object> entries = new LinkedHashMap<>();

    /** Leaves out an empty optional, list or mapping. */
    public Entries put(String name, Object value) {
        switch (value) {
            case Optional<?> optional -> optional.ifPresent(present -> put(name, present));
            case Entries nested -> put(name, nested.map());
            case List<?> list when list.isEmpty() -> {}
            case Map<?, ?> map when map.isEmpty() -> {}
            case Duration duration -> entries.put(name, Quantities.formatDuration(duration));
            case Enum<?> constant -> entries.put(name, Names.spelling(constant));
            case Double number when number == Math.rint(number) -> entries.put(name, number.longValue());
            default -> entries.put(name, value);
        }
        return this;
    }

    public Map<String, Object> map() {
        return entries;
    }
}

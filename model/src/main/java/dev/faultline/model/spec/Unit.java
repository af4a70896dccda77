package dev.faultline.model.spec;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The text fields that hold a number with a unit, by their names. */
public enum Unit {
    DURATION(
            "warmup duration drain at every until latency extraLatency jitter delay offset p50 p99 longestStall recovery min max"),
    SHARE("loss probability duplicate corrupt reorder"),
    BANDWIDTH("bandwidth");

    private final String fields;

    Unit(String fields) {
        this.fields = fields;
    }

    public static Optional<Unit> of(String field) {
        return Stream.of(values())
                .filter(unit -> Set.of(unit.fields.split(" ")).contains(field))
                .findFirst();
    }
}

package dev.faultline.crds.generate;

import dev.faultline.model.Quantities;
import dev.faultline.model.spec.Unit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Durations, shares and bandwidths. Patterns do what they can, since they do not count against the cost of the rules. */
final class UnitRules {
    private static final String DURATION = Stream.of("h", "m", "s", "ms", "[uµμ]s", "ns")
            .map(unit -> "(\\d*[.]?\\d+" + unit + ")?")
            .collect(Collectors.joining());
    private static final String SHARE = "0*(100([.]0+)?|\\d{0,2}[.]\\d+|\\d{1,2})%";
    private static final String BANDWIDTH = "(?i)(\\d*[1-9]\\d*([.]\\d+)?|\\d*[.]\\d*[1-9]\\d*)[kmgt]?bit";
    private static final String LONGEST = Quantities.formatDuration(Quantities.LONGEST);

    private UnitRules() {}

    static void refine(Field root) {
        root.tree()
                .filter(field -> "string".equals(field.schema().getType()))
                .forEach(field -> Unit.of(field.name()).ifPresent(unit -> {
                    switch (unit) {
                        case DURATION -> duration(field);
                        case SHARE -> demand(field, SHARE, "a share up to 100%", "5%");
                        case BANDWIDTH -> demand(field, BANDWIDTH, "bits per second", "100mbit or 1gbit");
                    }
                }));
    }

    static void aboveZero(Field duration) {
        duration.check("type(self) in [int] || duration(self) > duration('0s')", "must be above zero");
    }

    /** Call it after {@link #refine}. */
    static void admitStart(Field at) {
        at.matching("start, or a time such as 5ms or 1m30s", "(start|" + DURATION + ")");
        at.schema().getXKubernetesValidations().getLast().setRule("self == 'start' || " + isInRange());
    }

    private static void duration(Field field) {
        demand(field, field.name().equals("offset") ? "[-+]?" + DURATION : DURATION, "a time", "5ms or 20s");
        field.check(isInRange(), "write a time like 5ms or 1m30s, up to " + LONGEST);
    }

    private static String isInRange() {
        return "type(self) in [int] || duration(self) <= duration('%1$s') && duration(self) >= duration('-%1$s')"
                .formatted(LONGEST);
    }

    /** A bare integer gets past the type, so that the rule can tell its author how to write it. */
    private static void demand(Field field, String pattern, String what, String example) {
        field.intOrString().matching(what + ", such as " + example, pattern);
        field.check("type(self) in [string]", "a number needs its unit; write it like " + example);
    }
}

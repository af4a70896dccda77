package dev.faultline.core;

import dev.faultline.api.Parameter;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.Quantities;
import java.time.Duration;
import java.util.Optional;

/** Reads and writes the values of plug-in parameters as users spell them. */
public final class ParameterText {
    private ParameterText() {}

    /** The default as it would stand in an Experiment. */
    public static String defaultOf(Parameter<?> parameter) {
        return format(parameter.defaultValue());
    }

    /** The values that the parameter takes, in a few words. */
    public static String range(Parameter<?> parameter) {
        return switch (parameter) {
            case Parameter.Count count -> "a whole number from " + count.min() + " to " + count.max();
            case Parameter.Time time -> time.defaultValue().isZero() ? "a duration" : "a duration above zero";
            case Parameter.Share _ -> "a share from 0% to 100%";
            case Parameter.Flag _ -> "true or false";
            case Parameter.Choice choice -> "one of " + String.join(", ", choice.choices());
        };
    }

    /** A value of any parameter as it would stand in an Experiment. */
    public static String format(Object value) {
        return switch (value) {
            case Duration duration -> Quantities.formatDuration(duration);
            case Double share -> Quantities.formatShare(share);
            default -> value.toString();
        };
    }

    /** Throws {@link BadInput} that names no field. */
    static Object parse(Parameter<?> parameter, String text) {
        Optional<?> value = switch (parameter) {
            case Parameter.Count count ->
                Optional.of(text)
                        .filter(digits -> digits.matches("0|-?[1-9]\\d{0,17}"))
                        .map(Long::valueOf)
                        .filter(number -> number >= count.min() && number <= count.max())
                        .map(Long::intValue);
            case Parameter.Time time ->
                Optional.of(Quantities.parseDuration(text))
                        .filter(given ->
                                given.isPositive() || time.defaultValue().isZero());
            case Parameter.Share _ -> Optional.of(Quantities.parseShare(text));
            case Parameter.Flag _ ->
                Optional.of(text).filter(word -> word.matches("true|false")).map(Boolean::valueOf);
            case Parameter.Choice choice -> {
                if (!choice.choices().contains(text)) {
                    throw Names.unknown("", "value", text, choice.choices());
                }
                yield Optional.of(text);
            }
        };
        return value.orElseThrow(() -> new BadInput(Names.quote(text) + " is not allowed", "give " + range(parameter)));
    }
}

package dev.faultline.api;

import java.time.Duration;
import java.util.List;

/** A setting of an algorithm or an application. Faultline parses and checks its value before the run starts. */
public sealed interface Parameter<T> {
    String name();

    T defaultValue();

    /** One line. */
    String description();

    /** A whole number from {@code min} to {@code max}. */
    record Count(String name, Integer defaultValue, int min, int max, String description)
            implements Parameter<Integer> {}

    /** A duration, written as {@code 250ms}. It may be zero only if its default is. */
    record Time(String name, Duration defaultValue, String description) implements Parameter<Duration> {}

    /** A share from 0 to 1, written as {@code 50%}. */
    record Share(String name, Double defaultValue, String description) implements Parameter<Double> {}

    record Flag(String name, Boolean defaultValue, String description) implements Parameter<Boolean> {}

    record Choice(String name, String defaultValue, List<String> choices, String description)
            implements Parameter<String> {}
}

package dev.faultline.api;

import java.util.Map;

/** The values that an experiment gave, by parameter name. */
public record Parameters(Map<String, Object> values) {
    public static final Parameters DEFAULTS = new Parameters(Map.of());

    public Parameters {
        values = Map.copyOf(values);
    }

    @SuppressWarnings("unchecked") // Each value was parsed by the parameter of that name.
    public <T> T get(Parameter<T> parameter) {
        return (T) values.getOrDefault(parameter.name(), parameter.defaultValue());
    }
}

package dev.faultline.model.input;

import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A YAML value that knows where it was typed. A scalar stays text until the field that it fills gives it a type. */
sealed interface Value {
    /** A file and a line, or an option. For the value of a field, it is the place of the field's name. */
    String place();

    /** Nothing after the colon, or {@code null}: as in Kubernetes, the same as leaving the field out. */
    record Absent(String place) implements Value {}

    record Scalar(String place, String text, boolean quoted) implements Value {}

    record Sequence(String place, List<Value> items) implements Value {}

    record Mapping(String place, Map<String, Value> fields) implements Value {
        Value get(String name) {
            return fields.getOrDefault(name, new Absent(place));
        }

        Mapping with(String name, Value value) {
            var changed = new LinkedHashMap<>(fields);
            changed.put(name, value);
            return new Mapping(place, changed);
        }
    }

    default BadInput refuse(String field, String cause, String mend) {
        return new BadInput(field, cause, mend).in(place());
    }

    /** For a message. */
    default String describe() {
        return switch (this) {
            case Absent _ -> "nothing";
            case Scalar scalar -> Names.quote(scalar.text());
            case Sequence _ -> "a list";
            case Mapping _ -> "a mapping";
        };
    }

    /** The path of a field of the mapping at {@code parent}, which is empty for a whole resource. */
    static String path(String parent, String name) {
        return parent.isEmpty() ? name : parent + "." + name;
    }
}

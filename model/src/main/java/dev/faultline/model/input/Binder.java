package dev.faultline.model.input;

import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.spec.Unit;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills the spec records from values, and remembers where each field was typed. */
final class Binder {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,40}(\\.\\d{0,40})?|\\.\\d{1,40})([eE][-+]?\\d{1,2})?");
    private static final Pattern LEADING_ZERO = Pattern.compile("[-+]?0\\d+");
    private static final Set<String> TRUE = Set.of("true", "yes", "on");
    private static final Set<String> FALSE = Set.of("false", "no", "off");

    private final Map<String, String> places = new HashMap<>();

    /** Binds a record, all of whose fields are null if it is absent. */
    <T extends Record> T bind(Class<T> type, Value value, String path) {
        places.put(path, value.place());
        RecordComponent[] components = type.getRecordComponents();
        Value.Mapping mapping = fields(
                value, path, Stream.of(components).map(RecordComponent::getName).toList());
        @Nullable Object[] arguments = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            Value field = mapping.fields().get(components[i].getName());
            if (field != null) {
                arguments[i] = convert(components[i].getGenericType(), field, path + "." + components[i].getName());
            }
        }
        try {
            Constructor<?> canonical = type.getConstructors()[0];
            return type.cast(canonical.newInstance(arguments));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Adds the place of the error's field, or that of the nearest field around it which was typed. */
    BadInput locate(BadInput error) {
        String path = error.field();
        while (!places.containsKey(path) && !path.isEmpty()) {
            path = path.substring(0, Math.max(0, Math.max(path.lastIndexOf('.'), path.lastIndexOf('['))));
        }
        return error.in(places.getOrDefault(path, ""));
    }

    /** The value as a mapping that has only these fields. */
    static Value.Mapping fields(Value value, String path, List<String> known) {
        String mend = known.isEmpty() ? "write {}" : "give it fields, such as " + known.getFirst();
        Value.Mapping mapping = mapping(value, path, mend);
        mapping.fields().forEach((name, field) -> {
            if (!known.contains(name)) {
                throw Names.unknown(Value.path(path, Names.shortened(name)), "field", name, known)
                        .in(field.place());
            }
        });
        return mapping;
    }

    static Value.Mapping mapping(Value value, String path, String mend) {
        return switch (value) {
            case Value.Mapping mapping -> mapping;
            case Value.Absent _ -> new Value.Mapping(value.place(), Map.of());
            default -> throw value.refuse(path, "expected a mapping, found " + value.describe(), mend);
        };
    }

    static List<Value> items(Value value, String path) {
        if (value instanceof Value.Sequence sequence) {
            return sequence.items();
        }
        throw value.refuse(
                path, "expected a list, found " + value.describe(), "put it in [ ], or start each entry with a dash");
    }

    static String text(Value value, String path) {
        if (value instanceof Value.Scalar scalar) {
            return scalar.text();
        }
        throw value.refuse(path, "expected a single value, found " + value.describe(), "write one after the colon");
    }

    /** Refuses what kubectl would not send as text. A number that lacks its unit gets a better message later. */
    static String string(Value value, String path) {
        String text = text(value, path);
        boolean takesUnit = Unit.of(path.substring(path.lastIndexOf('.') + 1)).isPresent();
        if (!takesUnit
                && !isQuoted(value)
                && Names.NOT_TEXT_IN_YAML.matcher(text).matches()) {
            throw value.refuse(path, value.describe() + " is a number or a boolean to kubectl", "put it in quotes");
        }
        return text;
    }

    private static String unquoted(Value value, String path) {
        if (isQuoted(value)) {
            throw value.refuse(path, value.describe() + " is text to kubectl", "write the value without quotes");
        }
        return text(value, path);
    }

    private static boolean isQuoted(Value value) {
        return value instanceof Value.Scalar scalar && scalar.quoted();
    }

    private @Nullable Object convert(Type type, Value value, String path) {
        places.put(path, value.place());
        if (value instanceof Value.Absent) {
            return null;
        } else if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == List.class
                    ? list(arguments[0], value, path)
                    : map(arguments[1], value, path);
        } else if (type == Object.class) {
            return freeForm(value, path);
        } else if (type == String.class) {
            return string(value, path);
        } else if (type == Boolean.class) {
            return flag(value, path);
        } else if (type == Double.class) {
            return number(value, path).doubleValue();
        } else if (type == Long.class) {
            return whole(value, path);
        }
        return bind(((Class<?>) type).asSubclass(Record.class), value, path);
    }

    private List<Object> list(Type itemType, Value value, String path) {
        var list = new ArrayList<Object>();
        for (Value item : items(value, path)) {
            String itemPath = path + "[" + list.size() + "]";
            Object converted = convert(itemType, item, itemPath);
            if (converted == null) {
                throw item.refuse(itemPath, "is empty", "fill it in, or remove it");
            }
            list.add(converted);
        }
        return list;
    }

    private Map<String, Object> map(Type valueType, Value value, String path) {
        var map = new LinkedHashMap<String, Object>();
        mapping(value, path, "write each entry as name: value").fields().forEach((name, field) -> {
            Object converted = convert(valueType, field, path + "." + Names.shortened(name));
            if (converted != null) {
                map.put(name, converted);
            }
        });
        return map;
    }

    /** The value as maps, lists and scalars, with a null for each that is absent. */
    static @Nullable Object plain(Value value, String path) {
        return switch (value) {
            case Value.Absent _ -> null;
            case Value.Scalar _ -> new Binder().freeForm(value, path);
            case Value.Sequence sequence -> {
                var items = new ArrayList<@Nullable Object>();
                sequence.items().forEach(item -> items.add(plain(item, path)));
                yield items;
            }
            case Value.Mapping mapping -> {
                var fields = new LinkedHashMap<String, @Nullable Object>();
                mapping.fields().forEach((name, field) -> fields.put(name, plain(field, path)));
                yield fields;
            }
        };
    }

    private Object freeForm(Value value, String path) {
        return switch (value) {
            case Value.Scalar scalar when scalar.quoted() -> scalar.text();
            case Value.Scalar scalar
            when isNumber(scalar.text()) -> {
                BigDecimal number = number(value, path).stripTrailingZeros();
                boolean isWhole = number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE;
                yield isWhole ? (Object) number.longValueExact() : (Object) number.doubleValue();
            }
            case Value.Scalar scalar ->
                scalar.text().matches("(?i)true|false") ? Boolean.valueOf(scalar.text()) : scalar.text();
            case Value.Sequence _ -> list(Object.class, value, path);
            default -> map(Object.class, value, path);
        };
    }

    static boolean flag(Value value, String path) {
        String word = unquoted(value, path).toLowerCase(Locale.ROOT);
        if (!TRUE.contains(word) && !FALSE.contains(word)) {
            throw value.refuse(path, value.describe() + " is neither true nor false", "write one of the two");
        }
        return TRUE.contains(word);
    }

    static long whole(Value value, String path) {
        BigDecimal number = number(value, path);
        if (number.stripTrailingZeros().scale() > 0) {
            throw value.refuse(path, value.describe() + " is not a whole number", "round it");
        }
        if (number.toBigInteger().bitLength() >= Long.SIZE) {
            throw value.refuse(path, value.describe() + " does not fit in 64 bits", "give a smaller number");
        }
        return number.longValueExact();
    }

    private static BigDecimal number(Value value, String path) {
        String text = unquoted(value, path);
        if (!isNumber(text)) {
            throw value.refuse(
                    path,
                    value.describe() + " is not a number in range",
                    "write digits, as in 1500, with no unit or comma");
        }
        if (LEADING_ZERO.matcher(text).matches()) {
            throw value.refuse(path, value.describe() + " is octal to kubectl", "remove the leading zero");
        }
        return new BigDecimal(text.replace("_", ""));
    }

    private static boolean isNumber(String text) {
        return NUMBER.matcher(text.replace("_", "")).matches();
    }
}

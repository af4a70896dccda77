package dev.faultline.testkit;

import dev.faultline.api.Batch;
import dev.faultline.api.Bytes;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the bytes that an object keeps alive, by the field that holds them. The JDK's classes are closed to
 * reflection, so its containers are read through their interfaces, and its other objects count as small.
 */
final class RetainedSize {
    private static final int OBJECT_BYTES = 16;
    private static final int SLOT_BYTES = 8;

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                    .flatMap(level -> Stream.of(level.getDeclaredFields()))
                    .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible())
                    .toList();
        }
    };

    private record Held(Object object, String holder) {}

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Held> unvisited = new ArrayDeque<>();
    private final Map<String, Long> bytes = new HashMap<>();

    private RetainedSize() {}

    /** By {@code Class.field}. What is in records, lambdas and bytes counts for the field that holds them. */
    static Map<String, Long> byField(Object root) {
        var size = new RetainedSize();
        size.reach(root, "");
        while (!size.unvisited.isEmpty()) {
            Held next = size.unvisited.removeFirst();
            size.bytes.merge(next.holder(), OBJECT_BYTES + size.visit(next.object(), next.holder()), Long::sum);
        }
        return size.bytes;
    }

    private void reach(@Nullable Object object, String holder) {
        if (object != null && seen.add(object)) {
            unvisited.addLast(new Held(object, holder));
        }
    }

    private long visit(Object object, String holder) {
        return switch (object) {
            case byte[] array -> array.length;
            case Object[] array -> reachAll(Arrays.asList(array), holder);
            case Object array when array.getClass().isArray() -> (long) SLOT_BYTES * Array.getLength(array);
            case Collection<?> items -> reachAll(items, holder);
            case Map<?, ?> map -> reachAll(map.keySet(), holder) + reachAll(map.values(), holder);
            case Optional<?> optional -> reachAll(optional.stream().toList(), holder);
            case CharSequence text -> text.length();
            case BitSet bits -> bits.size() / Byte.SIZE;
            case ByteBuffer buffer -> buffer.capacity();
            default -> reachFields(object, holder);
        };
    }

    private long reachAll(Collection<?> items, String holder) {
        items.forEach(item -> reach(item, holder));
        return (long) SLOT_BYTES * items.size();
    }

    private long reachFields(Object object, String holder) {
        Class<?> type = object.getClass();
        boolean isValue = type.isRecord() || type.isHidden() || object instanceof Bytes || object instanceof Batch;
        List<Field> fields = FIELDS.get(type);
        for (Field field : fields) {
            if (!field.getType().isPrimitive()) {
                try {
                    reach(field.get(object), isValue ? holder : nameOf(field));
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException("cannot read " + field, e);
                }
            }
        }
        return (long) SLOT_BYTES * fields.size();
    }

    private static String nameOf(Field field) {
        String type = field.getDeclaringClass().getName();
        return type.substring(type.lastIndexOf('.') + 1) + "." + field.getName();
    }
}

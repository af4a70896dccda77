package dev.faultline.core.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A record's components in order. They are added after construction, because a record may contain itself. */
final class RecordCoder implements Coder {
    private record Component(Method accessor, Coder coder) {}

    private final Class<?> type;
    private final Constructor<?> constructor;
    private final List<Component> components = new ArrayList<>();

    RecordCoder(Class<?> type) {
        this.type = type;
        try {
            constructor = type.getDeclaredConstructor(Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("every record has its canonical constructor", e);
        }
        constructor.setAccessible(true);
    }

    void add(RecordComponent component, Coder coder) {
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        components.add(new Component(accessor, coder));
    }

    @Override
    public void write(Sink sink, Object value) {
        if (components.isEmpty()) {
            sink.putByte(0);
        }
        for (Component component : components) {
            component.coder().write(sink, valueOf(component.accessor(), value));
        }
    }

    private Object valueOf(Method accessor, Object record) {
        try {
            Object value = accessor.invoke(record);
            if (value == null) {
                throw new IllegalArgumentException(nameOf(accessor) + " is null; use an Optional");
            }
            return value;
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("cannot read " + nameOf(accessor), e);
        }
    }

    private String nameOf(Method accessor) {
        return type.getSimpleName() + "." + accessor.getName();
    }

    @Override
    public Object read(ByteBuffer source) {
        if (components.isEmpty()) {
            Coder.below(source.get(), 1);
        }
        var values = new Object[components.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = components.get(i).coder().read(source);
        }
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            throw new MalformedMessage(type.getSimpleName() + " refuses its components", e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot create " + type.getName(), e);
        }
    }
}

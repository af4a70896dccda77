package dev.faultline.core.codec;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record's components in order. They are set after construction, because a record may contain itself.
 *
 * <p>All of a frequent record's accessors are joined in one method handle, and so are its readers and its constructor. The JVM
 * compiles each as it would a method written for that record, where reflection would dispatch on every component.
 * Joining them takes milliseconds of a process's start, so a rare record makes do with reflection.
 */
final class RecordCoder implements Coder {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodHandle PUT_INT = method(Sink.class, "putInt", void.class, int.class);
    private static final MethodHandle PUT_LONG = method(Sink.class, "putLong", void.class, long.class);
    private static final MethodHandle GET_INT = method(ByteBuffer.class, "getInt", int.class);
    private static final MethodHandle GET_LONG = method(ByteBuffer.class, "getLong", long.class);
    private static final MethodHandle WRITE = method(Component.class, "write", void.class, Sink.class, Object.class);
    private static final MethodHandle READ = method(Coder.class, "read", Object.class, ByteBuffer.class);
    private static final MethodHandle WRITE_EACH =
            method(Reflective.class, "write", void.class, Sink.class, Object.class);
    private static final MethodHandle READ_EACH = method(Reflective.class, "read", Object.class, ByteBuffer.class);

    private record Component(String name, Coder coder) {
        @SuppressWarnings("UnusedMethod") // WRITE calls it.
        void write(Sink sink, @Nullable Object value) {
            if (value == null) {
                throw new IllegalArgumentException(name + " is null; use an Optional");
            }
            coder.write(sink, value);
        }
    }

    @SuppressWarnings("UnusedMethod") // WRITE_EACH and READ_EACH call them.
    private record Reflective(Constructor<?> constructor, List<Method> accessors, List<Component> components) {
        void write(Sink sink, Object value) throws ReflectiveOperationException {
            for (int i = 0; i < components.size(); i++) {
                components.get(i).write(sink, accessors.get(i).invoke(value));
            }
        }

        Object read(ByteBuffer source) throws ReflectiveOperationException {
            Object[] values = new Object[components.size()];
            Arrays.setAll(values, i -> components.get(i).coder().read(source));
            return constructor.newInstance(values);
        }
    }

    private final Class<?> type;
    private boolean empty;
    private MethodHandle writer = MethodHandles.empty(methodType(void.class, Sink.class, Object.class));
    private MethodHandle reader = MethodHandles.empty(methodType(Object.class, ByteBuffer.class));

    RecordCoder(Class<?> type) {
        this.type = type;
    }

    /** Takes one coder for each component. */
    void define(List<Coder> coders, boolean frequent) {
        RecordComponent[] declared = type.getRecordComponents();
        empty = declared.length == 0;
        var accessors = new ArrayList<Method>();
        var components = new ArrayList<Component>();
        var types = new Class<?>[declared.length];
        for (int i = 0; i < declared.length; i++) {
            accessors.add(open(declared[i].getAccessor()));
            components.add(new Component(type.getSimpleName() + "." + declared[i].getName(), coders.get(i)));
            types[i] = declared[i].getType();
        }
        try {
            var parts = new Reflective(open(type.getDeclaredConstructor(types)), accessors, components);
            if (frequent) {
                join(parts);
            } else {
                writer = WRITE_EACH.bindTo(parts);
                reader = READ_EACH.bindTo(parts);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("every record has its accessors and its canonical constructor", e);
        }
    }

    private void join(Reflective parts) throws IllegalAccessException {
        var readers = new MethodHandle[parts.components().size()];
        for (int i = readers.length - 1; i >= 0; i--) {
            Method accessor = parts.accessors().get(i);
            Component component = parts.components().get(i);
            writer = MethodHandles.foldArguments(writer, writerOf(accessor, component));
            readers[i] = readerOf(accessor.getReturnType(), component.coder());
        }
        // Filters run from left to right, and here all on the same buffer.
        reader = MethodHandles.permuteArguments(
                        MethodHandles.filterArguments(LOOKUP.unreflectConstructor(parts.constructor()), 0, readers),
                        methodType(type, ByteBuffer.class),
                        new int[readers.length])
                .asType(reader.type());
    }

    private static MethodHandle writerOf(Method accessor, Component component) throws IllegalAccessException {
        Class<?> type = accessor.getReturnType();
        MethodHandle put = type == int.class ? PUT_INT : type == long.class ? PUT_LONG : WRITE.bindTo(component);
        return MethodHandles.filterArguments(
                put, 1, LOOKUP.unreflect(accessor).asType(methodType(put.type().parameterType(1), Object.class)));
    }

    private static MethodHandle readerOf(Class<?> type, Coder coder) {
        return type == int.class
                ? GET_INT
                : type == long.class ? GET_LONG : READ.bindTo(coder).asType(methodType(type, ByteBuffer.class));
    }

    @Override
    public void write(Sink sink, Object value) {
        if (empty) {
            sink.putByte(0);
        }
        try {
            writer.invokeExact(sink, value);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException("an accessor of " + type.getName() + " failed", e);
        }
    }

    @Override
    public Object read(ByteBuffer source) {
        if (empty) {
            Coder.below(source.get(), 1);
        }
        try {
            return (Object) reader.invokeExact(source);
        } catch (MalformedMessage | BufferUnderflowException | VirtualMachineError e) {
            throw e;
        } catch (Throwable e) {
            throw new MalformedMessage(type.getSimpleName() + " refuses its components", e);
        }
    }

    private static <T extends AccessibleObject> T open(T member) {
        member.setAccessible(true);
        return member;
    }

    private static MethodHandle method(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return LOOKUP.findVirtual(owner, name, methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}

package dev.faultline.core.codec;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.RecordComponent;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record's components in order. They are set after construction, because a record may contain itself.
 *
 * <p>All of a record's accessors are joined in one method handle, and so are its readers and its constructor. The JVM
 * compiles each as it would a method written for that record, where reflection would dispatch on every component.
 */
final class RecordCoder implements Coder {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodHandle PUT_INT = method(Sink.class, "putInt", void.class, int.class);
    private static final MethodHandle PUT_LONG = method(Sink.class, "putLong", void.class, long.class);
    private static final MethodHandle GET_INT = method(ByteBuffer.class, "getInt", int.class);
    private static final MethodHandle GET_LONG = method(ByteBuffer.class, "getLong", long.class);
    private static final MethodHandle WRITE = method(Component.class, "write", void.class, Sink.class, Object.class);
    private static final MethodHandle READ = method(Coder.class, "read", Object.class, ByteBuffer.class);

    private record Component(String name, Coder coder) {
        @SuppressWarnings("UnusedMethod") // WRITE calls it.
        void write(Sink sink, @Nullable Object value) {
            if (value == null) {
                throw new IllegalArgumentException(name + " is null; use an Optional");
            }
            coder.write(sink, value);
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
    void define(List<Coder> coders) {
        RecordComponent[] components = type.getRecordComponents();
        empty = components.length == 0;
        var readers = new MethodHandle[components.length];
        try {
            for (int i = components.length - 1; i >= 0; i--) {
                writer = MethodHandles.foldArguments(writer, writerOf(components[i], coders.get(i)));
                readers[i] = readerOf(components[i].getType(), coders.get(i));
            }
            MethodHandle constructor = LOOKUP.unreflectConstructor(open(type.getDeclaredConstructor(
                    Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new))));
            // Filters run from left to right, and here all on the same buffer.
            reader = MethodHandles.permuteArguments(
                            MethodHandles.filterArguments(constructor, 0, readers),
                            methodType(type, ByteBuffer.class),
                            new int[components.length])
                    .asType(reader.type());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("every record has its accessors and its canonical constructor", e);
        }
    }

    private MethodHandle writerOf(RecordComponent component, Coder coder) throws IllegalAccessException {
        MethodHandle put = component.getType() == int.class
                ? PUT_INT
                : component.getType() == long.class
                        ? PUT_LONG
                        : WRITE.bindTo(new Component(type.getSimpleName() + "." + component.getName(), coder));
        MethodHandle accessor = LOOKUP.unreflect(open(component.getAccessor()));
        return MethodHandles.filterArguments(
                put, 1, accessor.asType(methodType(put.type().parameterType(1), Object.class)));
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

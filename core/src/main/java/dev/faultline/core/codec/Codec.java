package dev.faultline.core.codec;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Encodes one type, which {@link AlgorithmProvider#messageType} describes. Equal values have equal encodings. Any thread
 * may use it.
 */
public final class Codec<T> {
    private static final ClassValue<Codec<?>> CODECS = new ClassValue<>() {
        @Override
        protected Codec<?> computeValue(Class<?> type) {
            return new Codec<>(type, _ -> true);
        }
    };

    private final Class<T> type;
    private final Coder coder;
    private final Bytes name;

    private Codec(Class<T> type, Predicate<Class<?>> frequent) {
        this.type = type;
        coder = new Derivation(frequent).coderOf(type, Map.of());
        name = Bytes.wrap(type.getName().getBytes(StandardCharsets.UTF_8));
    }

    /** Throws an {@link IllegalArgumentException} if the type, or one inside it, has no encoding. */
    @SuppressWarnings("unchecked") // Each class maps to its own codec.
    public static <T> Codec<T> of(Class<T> type) {
        return (Codec<T>) CODECS.get(type);
    }

    /** The same encoding. It is quick to make, and fast only for the {@code frequent} records. */
    public static <T> Codec<T> light(Class<T> type, Set<Class<?>> frequent) {
        return new Codec<>(type, frequent::contains);
    }

    Coder coder() {
        return coder;
    }

    public byte[] encode(T value) {
        return coder.encode(value);
    }

    /** Reads all that remains in the buffer. The value shares no memory with it. */
    public T decode(ByteBuffer source) {
        T value = decodeNext(source);
        if (source.hasRemaining()) {
            throw new MalformedMessage(source.remaining() + " bytes follow a " + type.getSimpleName());
        }
        return value;
    }

    /** Reads one value, and leaves what follows it. */
    public T decodeNext(ByteBuffer source) {
        try {
            return type.cast(coder.read(source));
        } catch (BufferUnderflowException e) {
            throw new MalformedMessage("a " + type.getSimpleName() + " is cut short", e);
        } catch (StackOverflowError _) {
            throw new MalformedMessage("a " + type.getSimpleName() + " nests too deeply");
        }
    }

    /** Covers the type's name too, so that a signature on one record never fits another of the same shape. */
    public Digest digest(T value) {
        var sink = new Sink.Hashing();
        sink.putBytes(name);
        coder.write(sink, value);
        return sink.digest();
    }

    /** The simple names of the records that a value can be, sorted. */
    public List<String> typeNames() {
        return Derivation.leavesOf(type).stream()
                .map(Class::getSimpleName)
                .distinct()
                .sorted()
                .toList();
    }
}

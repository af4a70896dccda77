package dev.faultline.core.codec;

import dev.faultline.api.Batch;
import dev.faultline.api.Bundle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The coders of types that hold or choose among others. */
final class Containers {
    private Containers() {}

    record OfOptional(Coder element) implements Coder {
        @Override
        public void write(Sink sink, Object value) {
            var optional = (Optional<?>) value;
            Scalar.BOOLEAN.write(sink, optional.isPresent());
            optional.ifPresent(present -> element.write(sink, present));
        }

        @Override
        public Object read(ByteBuffer source) {
            return (boolean) Scalar.BOOLEAN.read(source) ? Optional.of(element.read(source)) : Optional.empty();
        }
    }

    record OfList(Coder element) implements Coder {
        @Override
        public void write(Sink sink, Object value) {
            var list = (List<?>) value;
            sink.putInt(list.size());
            for (Object item : list) {
                element.write(sink, item);
            }
        }

        @Override
        public Object read(ByteBuffer source) {
            var items = new Object[Coder.readCount(source)];
            for (int i = 0; i < items.length; i++) {
                items[i] = element.read(source);
            }
            return List.of(items);
        }
    }

    /** Entries go in the order of their encoded keys, since a map's own order may differ from one JVM to the next. */
    record OfMap(Coder key, Coder element) implements Coder {
        @Override
        public void write(Sink sink, Object value) {
            var sorted = new TreeMap<byte[], Map.Entry<?, ?>>(Arrays::compareUnsigned);
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                sorted.put(key.encode(entry.getKey()), entry);
            }
            sink.putInt(sorted.size());
            for (Map.Entry<?, ?> entry : sorted.values()) {
                key.write(sink, entry.getKey());
                element.write(sink, entry.getValue());
            }
        }

        @Override
        public Object read(ByteBuffer source) {
            var map = new LinkedHashMap<Object, Object>();
            for (int left = Coder.readCount(source); left > 0; left--) {
                map.put(key.read(source), element.read(source));
            }
            return Collections.unmodifiableMap(map);
        }
    }

    record OfBatch(Coder bundles) implements Coder {
        @Override
        public void write(Sink sink, Object value) {
            sink.putBatch((Batch) value, bundles);
        }

        @Override
        @SuppressWarnings("unchecked") // The coder was derived from Bundle.
        public Object read(ByteBuffer source) {
            return new Batch((List<Bundle>) bundles.read(source));
        }
    }

    record OfEnum(List<?> constants) implements Coder {
        @Override
        public void write(Sink sink, Object value) {
            sink.putInt(constants.indexOf(value));
        }

        @Override
        public Object read(ByteBuffer source) {
            return constants.get(Coder.below(source.getInt(), constants.size()));
        }
    }

    /** A byte tells which of a sealed interface's types follows. */
    record OfSealed(List<Class<?>> types, List<Coder> coders) implements Coder {
        static final int MAX_TYPES = 256;

        @Override
        public void write(Sink sink, Object value) {
            int tag =
                    types.indexOf(value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
            sink.putByte(tag);
            coders.get(tag).write(sink, value);
        }

        @Override
        public Object read(ByteBuffer source) {
            return coders.get(Coder.below(Byte.toUnsignedInt(source.get()), coders.size()))
                    .read(source);
        }
    }
}

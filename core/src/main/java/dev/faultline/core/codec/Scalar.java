package dev.faultline.core.codec;

import dev.faultline.api.Bytes;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;

/** The types that hold no other. */
enum Scalar implements Coder {
    BOOLEAN,
    INT,
    LONG,
    DOUBLE,
    STRING,
    BYTES,
    DURATION;

    static final Map<Class<?>, Scalar> BY_TYPE = Map.ofEntries(
            Map.entry(boolean.class, BOOLEAN),
            Map.entry(Boolean.class, BOOLEAN),
            Map.entry(int.class, INT),
            Map.entry(Integer.class, INT),
            Map.entry(long.class, LONG),
            Map.entry(Long.class, LONG),
            Map.entry(double.class, DOUBLE),
            Map.entry(Double.class, DOUBLE),
            Map.entry(String.class, STRING),
            Map.entry(Bytes.class, BYTES),
            Map.entry(Duration.class, DURATION));

    @Override
    public void write(Sink sink, Object value) {
        switch (this) {
            case BOOLEAN -> sink.putByte((boolean) value ? 1 : 0);
            case INT -> sink.putInt((int) value);
            case LONG -> sink.putLong((long) value);
            case DOUBLE -> sink.putLong(Double.doubleToLongBits((double) value));
            case STRING -> sink.putBytes(Bytes.wrap(((String) value).getBytes(StandardCharsets.UTF_8)));
            case BYTES -> sink.putBytes((Bytes) value);
            case DURATION -> sink.putLong(((Duration) value).toNanos());
        }
    }

    @Override
    public Object read(ByteBuffer source) {
        return switch (this) {
            case BOOLEAN -> Coder.below(source.get(), 2) == 1;
            case INT -> source.getInt();
            case LONG -> source.getLong();
            case DOUBLE -> source.getDouble();
            case STRING -> new String(readBytes(source).toArray(), StandardCharsets.UTF_8);
            case BYTES -> readBytes(source);
            case DURATION -> Duration.ofNanos(source.getLong());
        };
    }

    private static Bytes readBytes(ByteBuffer source) {
        return Bytes.read(source, Coder.readCount(source));
    }
}

package dev.faultline.core.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.api.Batch;
import dev.faultline.api.Bundle;
import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import dev.faultline.api.Frames;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

class CodecTest {
    private enum Color {
        RED,
        GREEN
    }

    private sealed interface Message {}

    private sealed interface Vote extends Message {}

    private record Ping() implements Message {}

    private record Yes(long view) implements Vote {}

    private record No(long view) implements Vote {}

    private record Wrapped<T>(T body, Digest tag) {}

    private record Everything(
            boolean flag,
            int small,
            double share,
            String text,
            Color color,
            Duration time,
            Batch batch,
            Map<String, Long> counts,
            List<Wrapped<Vote>> votes,
            Optional<Message> inner)
            implements Message {}

    record Positive(int value) {
        Positive {
            if (value <= 0) {
                throw new IllegalArgumentException("not positive");
            }
        }
    }

    private sealed interface Maybe<T> {}

    private record Just<T>(T value) implements Maybe<T> {}

    private record Nothing<T>() implements Maybe<T> {}

    private record Maybes(List<Maybe<String>> names, Maybe<Long> number) {}

    private record WithSet(Set<Integer> voters) {}

    private record Named(String name) {}

    private static final Codec<Message> CODEC = Codec.of(Message.class);

    private static Message draw(RandomGenerator random) {
        if (random.nextInt(4) == 0) {
            return random.nextBoolean() ? new Ping() : new No(random.nextLong());
        }
        byte[] requests = new byte[random.nextInt(20)];
        random.nextBytes(requests);
        return new Everything(
                random.nextBoolean(),
                random.nextInt(),
                random.nextDouble(),
                "ü€😀".repeat(random.nextInt(3)),
                Color.values()[random.nextInt(2)],
                Duration.ofNanos(random.nextLong()),
                new Batch(Collections.nCopies(
                        random.nextInt(3), new Bundle(0, random.nextLong(), 0, Bytes.wrap(requests)))),
                Map.of("a", random.nextLong(), "b", random.nextLong()),
                Collections.nCopies(random.nextInt(3), new Wrapped<>(new Yes(random.nextLong()), Digest.ZERO)),
                random.nextBoolean() ? Optional.of(draw(random)) : Optional.empty());
    }

    @Test
    void decodesWhatItEncoded() {
        for (int seed = 0; seed < 500; seed++) {
            Message message = draw(new SplittableRandom(seed));
            Message decoded = CODEC.decode(ByteBuffer.wrap(CODEC.encode(message)));
            assertThat(decoded).as("seed %d", seed).isEqualTo(message);
            assertThat(CODEC.digest(decoded)).as("seed %d", seed).isEqualTo(CODEC.digest(message));
        }
    }

    @Test
    void aLightCodecHasTheSameEncodingAndRefusals() {
        Codec<Message> light = Codec.light(Message.class, Set.of(Yes.class));
        for (int seed = 0; seed < 100; seed++) {
            Message message = draw(new SplittableRandom(seed));
            byte[] encoded = CODEC.encode(message);

            assertThat(light.encode(message)).as("seed %d", seed).isEqualTo(encoded);
            assertThat(light.decode(ByteBuffer.wrap(encoded)))
                    .as("seed %d", seed)
                    .isEqualTo(message);
            assertThatThrownBy(() -> light.decode(ByteBuffer.wrap(encoded, 0, encoded.length - 1)))
                    .isInstanceOf(MalformedMessage.class);
        }
        assertThatThrownBy(() -> Codec.light(Positive.class, Set.of()).decode(ByteBuffer.allocate(Integer.BYTES)))
                .isInstanceOf(MalformedMessage.class);
    }

    @Test
    void aGenericSealedInterfacePassesItsArgumentsOn() {
        var value = new Maybes(List.of(new Just<>("a"), new Nothing<>()), new Just<>(7L));
        Codec<Maybes> codec = Codec.of(Maybes.class);

        assertThat(codec.decode(ByteBuffer.wrap(codec.encode(value)))).isEqualTo(value);
    }

    @Test
    void refusesAMessageThatIsCutShortOrTooLong() {
        for (int seed = 0; seed < 20; seed++) {
            byte[] whole = CODEC.encode(draw(new SplittableRandom(seed)));
            for (int length = 0; length <= whole.length + 1; length++) {
                var damaged = ByteBuffer.wrap(Arrays.copyOf(whole, length));
                if (length != whole.length) {
                    assertThatThrownBy(() -> CODEC.decode(damaged))
                            .as("seed %d", seed)
                            .isInstanceOf(MalformedMessage.class);
                }
            }
        }
    }

    @Test
    void aFlippedBitGivesAnotherMessageOrARefusal() {
        for (int seed = 0; seed < 3000; seed++) {
            var random = new SplittableRandom(seed);
            Message message = draw(random);
            byte[] encoded = CODEC.encode(message);
            encoded[random.nextInt(encoded.length)] ^= (byte) (1 << random.nextInt(8));
            Object outcome;
            try {
                outcome = CODEC.digest(CODEC.decode(ByteBuffer.wrap(encoded)));
            } catch (MalformedMessage refusal) {
                outcome = refusal;
            }
            assertThat(outcome).as("seed %d", seed).isNotEqualTo(CODEC.digest(message));
        }
    }

    @Test
    void anyDamageGivesARefusalOrAMessageThatCanBeSentOn() {
        int[] edges = {0, 1, -1, 255, 1 << 24, Integer.MAX_VALUE, Integer.MIN_VALUE};
        int seeds = 5_000 * Integer.getInteger("fuzz", 1);
        int refused = 0;
        for (int seed = 0; seed < seeds; seed++) {
            var random = new SplittableRandom(seed);
            ByteBuffer bytes = ByteBuffer.wrap(CODEC.encode(draw(random)));
            for (int edits = random.nextInt(1, 5); edits > 0 && bytes.limit() > Integer.BYTES; edits--) {
                int word = random.nextBoolean() ? edges[random.nextInt(edges.length)] : random.nextInt();
                bytes.putInt(random.nextInt(bytes.limit() - Integer.BYTES + 1), word);
            }
            try {
                Message message = CODEC.decode(bytes);
                assertThat(CODEC.decode(ByteBuffer.wrap(CODEC.encode(message))))
                        .as("seed %d", seed)
                        .isEqualTo(message);
            } catch (MalformedMessage _) {
                refused++;
            } catch (RuntimeException | OutOfMemoryError e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
        assertThat(refused).isBetween(seeds / 10, seeds * 9 / 10);
    }

    @Test
    void refusesAMessageThatNestsWithoutEnd() {
        record Chain(Optional<Chain> rest) {}
        byte[] present = new byte[1 << 20];
        Arrays.fill(present, (byte) 1);

        assertThatThrownBy(() -> Codec.of(Chain.class).decode(ByteBuffer.wrap(present)))
                .isInstanceOf(MalformedMessage.class)
                .hasMessage("a Chain nests too deeply");
    }

    @Test
    void aBundlesRequestsAreReadWithinItsBytesWhateverTheirLengthsSay() {
        for (int seed = 0; seed < 5_000 * Integer.getInteger("fuzz", 1); seed++) {
            var random = new SplittableRandom(seed);
            ByteBuffer noise = ByteBuffer.allocate(random.nextInt(64));
            while (noise.remaining() >= Integer.BYTES) {
                noise.putInt(random.nextInt(4) == 0 ? random.nextInt() >> random.nextInt(32) : 4 * random.nextInt(3));
            }
            ByteBuffer rebuilt = ByteBuffer.allocate(noise.capacity());
            for (var frames = new Frames.Reader(Bytes.wrap(noise.array())); frames.advance(); ) {
                rebuilt.putInt(frames.frame().remaining()).put(frames.frame());
            }

            assertThat(rebuilt.flip()).as("seed %d", seed).isEqualTo(noise.slice(0, rebuilt.limit()));
        }
    }

    @Test
    void encodesAMapTheSameWhateverItsOrder() {
        record Counts(Map<String, Integer> counts) {}
        var ascending = new TreeMap<>(Map.of("a", 1, "b", 2));
        var codec = Codec.of(Counts.class);
        assertThat(codec.encode(new Counts(ascending))).isEqualTo(codec.encode(new Counts(ascending.descendingMap())));
    }

    @Test
    void recordsOfOneShapeHaveDifferentDigests() {
        assertThat(Codec.of(Yes.class).digest(new Yes(1)))
                .isNotEqualTo(Codec.of(No.class).digest(new No(1)));
    }

    @Test
    void runsARecordsOwnChecks() {
        assertThatThrownBy(() -> Codec.of(Positive.class).decode(ByteBuffer.allocate(4)))
                .isInstanceOf(MalformedMessage.class);
    }

    @Test
    void refusesABundleWhoseSignatureIsPadded() {
        record Forged(int generator, long sequence, long confirmedBelow, Bytes requests, Bytes signature) {}
        byte[] padded = Codec.of(Forged.class).encode(new Forged(0, 0, 0, Bytes.EMPTY, Bytes.wrap(new byte[65])));

        assertThatThrownBy(() -> Codec.of(Bundle.class).decode(ByteBuffer.wrap(padded)))
                .hasMessage("Bundle refuses its components");
    }

    @Test
    void namesTheComponentThatItCannotEncode() {
        assertThatThrownBy(() -> Codec.of(WithSet.class))
                .hasMessageStartingWith("WithSet.voters: java.util.Set has no encoding");
        assertThatThrownBy(() -> Codec.of(Named.class).encode(new Named(null)))
                .hasMessageStartingWith("Named.name is null");
    }

    @Test
    void listsTheRecordsUnderNestedInterfaces() {
        assertThat(CODEC.typeNames()).containsExactly("Everything", "No", "Ping", "Yes");
    }
}

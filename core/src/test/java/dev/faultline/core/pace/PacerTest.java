package dev.faultline.core.pace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.core.Ailments;
import dev.faultline.core.Node;
import dev.faultline.core.codec.Pieces;
import dev.faultline.core.crypto.RealCrypto;
import dev.faultline.core.host.Observer;
import dev.faultline.core.host.Platform;
import dev.faultline.core.storage.MemoryJournal;
import dev.faultline.model.plan.Effect;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacerTest {
    private static final List<Effect.Ailment> KINDS = List.of(
            new Effect.Pause(),
            new Effect.Slow(20, Duration.ZERO),
            new Effect.Slow(1, Duration.ofMillis(1)),
            new Effect.Disk(Duration.ofMillis(3)),
            new Effect.Disk(Duration.ofHours(1)));

    private final List<Integer> echoed = new ArrayList<>();
    private final List<Runnable> syncs = new ArrayList<>();
    private Ailments ailments = Ailments.NONE;
    private long now;
    private int written;
    private int onDisk;

    /** Stores each number, and sends it back at the end of the turn. */
    private final class Echo implements Node {
        private final Platform platform;
        private final List<Integer> ofTurn = new ArrayList<>();

        Echo(Platform platform) {
            this.platform = platform;
        }

        @Override
        public void receive(int from, ByteBuffer message) {
            assertThat(ailments.paused()).isFalse();
            platform.observer().begin(Observer.Kind.MESSAGE, "", from, null);
            ofTurn.add(message.getInt());
            now += 1000;
        }

        @Override
        public long endTurn() {
            if (!ofTurn.isEmpty()) {
                platform.journal().append(new Pieces(List.of()));
                written = ofTurn.getLast() + 1;
            }
            ofTurn.forEach(number -> platform.wire().send(0, encode(number).array()));
            ofTurn.clear();
            return NEVER;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void underAnyEditsEachMessageIsAnsweredOnceInOrderAndNeverInAPauseOrBeforeItsSync(boolean synced) {
        var tap = new Tap(new Platform(
                () -> now,
                (_, message) -> {
                    int number = ByteBuffer.wrap(message).getInt();
                    assertThat(ailments.paused()).isFalse();
                    assertThat(number).isLessThan(synced ? onDisk : written);
                    echoed.add(number);
                },
                new MemoryJournal(1 << 20),
                new RealCrypto(new byte[32], 1),
                _ -> {}));
        Sync sync = done -> {
            int covered = written;
            syncs.add(() -> {
                onDisk = covered;
                done.run();
            });
        };
        var pacer = new Pacer(new Echo(tap.platform()), tap, () -> now, synced ? Optional.of(sync) : Optional.empty());
        var random = new SplittableRandom(1);
        int sent = 0;

        for (int step = 0; step < 50_000; step++) {
            if (random.nextInt(50) == 0) {
                ailments = random.nextBoolean() ? Ailments.NONE : ailments.and(KINDS.get(random.nextInt(KINDS.size())));
                pacer.apply(ailments);
            }
            for (int left = random.nextInt(3); left > 0; left--) {
                pacer.receive(0, encode(sent++));
            }
            if (!syncs.isEmpty() && random.nextInt(4) == 0) {
                syncs.removeFirst().run();
            }
            pacer.endTurn();
            now += random.nextInt(500_000);
        }
        ailments = Ailments.NONE;
        pacer.apply(ailments);
        // From here on it gets only the turns that it asks for.
        for (long due = now; due != Node.NEVER || !syncs.isEmpty(); due = pacer.endTurn()) {
            if (due == Node.NEVER) {
                syncs.removeFirst().run();
            } else {
                now = Math.max(now, due);
            }
        }

        assertThat(echoed).isEqualTo(IntStream.range(0, sent).boxed().toList());
    }

    private static ByteBuffer encode(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(0, number);
    }
}

package dev.faultline.clients.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.api.Bundle;
import dev.faultline.api.ClientEmulator;
import dev.faultline.api.Frames;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoadGeneratorTest {
    private static final long MILLI = 1_000_000;
    private static final long SECOND = 1000 * MILLI;

    private record Sent(Bundle bundle, List<Integer> to) {}

    private record Offer(long intended, long sent, boolean heldBack) {}

    private final List<Sent> sent = new ArrayList<>();
    private final List<Offer> offers = new ArrayList<>();
    private final Map<Long, Long> confirmedAt = new TreeMap<>();
    private final Outlet outlet = new Outlet() {
        @Override
        public void send(int site, Bundle bundle, IntPredicate replicas) {
            sent.add(new Sent(
                    bundle, IntStream.range(0, 3).filter(replicas).boxed().toList()));
        }

        @Override
        public void offered(int site, long firstRequest, long[] intended, long at, boolean heldBack) {
            assertThat(firstRequest).isEqualTo(offers.size());
            assertThat(intended[0] < 0).as("one side of time zero").isEqualTo(intended[intended.length - 1] < 0);
            LongStream.of(intended).forEach(time -> offers.add(new Offer(time, at, heldBack)));
        }

        @Override
        public void neverSent(long firstRequest, long[] intended) {
            offered(0, firstRequest, intended, Long.MIN_VALUE, true);
        }

        @Override
        public void accepted(Bundle.Reply reply) {}

        @Override
        public void confirmed(long firstRequest, long[] intended, long at) {
            for (int i = 0; i < intended.length; i++) {
                assertThat(confirmedAt.put(firstRequest + i, at))
                        .as("confirmed once")
                        .isNull();
            }
        }
    };

    private LoadGenerator generator(Arrivals arrivals, int payloadBytes, int clients) {
        return new LoadGenerator(
                new LoadGenerator.Settings(3, 2, payloadBytes, clients, 1), arrivals, _ -> _ -> {}, outlet);
    }

    private static Arrivals everyMilliFrom(long start) {
        return new OpenLoop(List.of(new OpenLoop.Step(start, 1000)), () -> 1);
    }

    private static Bundle.Reply reply(long sequence, int requests, int answer) {
        var frames = new Frames.Writer();
        for (int i = 0; i < requests; i++) {
            frames.begin().putInt(answer);
            frames.end();
        }
        return new Bundle.Reply(sequence, frames.finish());
    }

    private static void confirm(LoadGenerator generator, long sequence, int requests, long now) {
        generator.onReply(0, reply(sequence, requests, 1), now);
        generator.onReply(1, reply(sequence, requests, 1), now);
    }

    @Test
    void confirmsOnMatchingRepliesFromDistinctReplicas() {
        var generator = generator(new ClosedLoop(1, 0), 0, 10);
        generator.work(0);

        generator.onReply(0, reply(0, 1, 7), 1);
        generator.onReply(0, reply(0, 1, 7), 2);
        generator.onReply(1, reply(0, 1, 8), 3);
        assertThat(confirmedAt).isEmpty();

        generator.onReply(2, reply(0, 1, 7), 4);
        generator.onReply(1, reply(0, 1, 7), 5);
        assertThat(confirmedAt).containsExactly(Map.entry(0L, 4L));
    }

    @Test
    void retriesWithBackOffAtTheReplicasThatHaveNotAnswered() {
        var generator = generator(new ClosedLoop(1, 0), 0, 10);
        var deadlines = new ArrayList<>(List.of(generator.work(0)));
        generator.onReply(1, reply(0, 1, 7), 1);
        for (int retry = 0; retry < 3; retry++) {
            deadlines.add(generator.work(deadlines.getLast()));
        }

        assertThat(deadlines).containsExactly(SECOND, 3 * SECOND, 7 * SECOND, 11 * SECOND);
        assertThat(sent).extracting(Sent::bundle).containsOnly(sent.getFirst().bundle());
        assertThat(sent.getFirst().to()).containsExactly(0, 1, 2);
        assertThat(sent.getLast().to()).containsExactly(0, 2);
    }

    @ParameterizedTest
    @CsvSource({"0, 10", "65536, 2"})
    void retriesDoNotGrowWithABacklogThatIsServedInOrder(int payloadBytes, int mostPerSecond) {
        var generator = new LoadGenerator(
                new LoadGenerator.Settings(3, 2, payloadBytes, 10_000, 1),
                everyMilliFrom(0),
                _ -> request -> request.put(new byte[payloadBytes]),
                outlet);
        generator.endAt(400 * MILLI);

        for (long now = 0; now < 20 * SECOND; now += MILLI) {
            generator.work(now);
            if (now >= 10 * SECOND && now % (25 * MILLI) == 0) {
                confirm(generator, confirmedAt.size(), 1, now);
            }
        }

        assertThat(generator.isDrained()).isTrue();
        assertThat(sent.size() - offers.size()).isBetween(20, 20 * mostPerSecond);
    }

    /** Whatever is lost until then, and however often, all is confirmed within two of the longest waits. */
    @ParameterizedTest
    @ValueSource(doubles = {0.1, 0.9, 1})
    void aLostBacklogIsSentAgainPromptlyThoughNoNewLoadFollows(double loss) {
        var random = new SplittableRandom(1);
        var generator = generator(everyMilliFrom(0), 0, 10_000);
        generator.endAt(2 * SECOND);
        long healed = 10 * SECOND;

        int handled = 0;
        for (long now = 0; now < healed + 8 * SECOND; now += MILLI) {
            generator.work(now);
            for (; handled < sent.size(); handled++) {
                if (now >= healed || random.nextDouble() >= loss) {
                    confirm(generator, sent.get(handled).bundle().sequence(), 1, now);
                }
            }
        }

        assertThat(confirmedAt).hasSize(2000);
    }

    @Test
    void bundlesThatWereOvertakenInTimeAreAllSentAgainAsSoonAsTheyAreOverdue() {
        var generator = generator(everyMilliFrom(0), 0, 10_000);
        generator.endAt(4 * MILLI);
        for (long now = 0; now < 4 * MILLI; now += MILLI) {
            generator.work(now);
        }
        confirm(generator, 3, 1, 5 * MILLI);
        sent.clear();

        generator.work(SECOND + 2 * MILLI);

        assertThat(sent).extracting(each -> each.bundle().sequence()).containsExactly(0L, 1L, 2L);
    }

    @Test
    void oneReplyThatWasLostDoesNotCauseARetryOfThoseThatOnlyWait() {
        var generator = generator(everyMilliFrom(0), 0, 10_000);
        generator.endAt(100 * MILLI);
        for (long now = 0; now <= 1100 * MILLI; now += MILLI) {
            generator.work(now);
        }
        sent.clear();

        confirm(generator, 3, 1, 1101 * MILLI);
        generator.work(1101 * MILLI);
        confirm(generator, 2, 1, 1102 * MILLI);
        generator.work(1102 * MILLI);

        assertThat(sent)
                .extracting(each -> each.bundle().sequence())
                .as("0 and 1 were probes")
                .containsExactly(2L);
    }

    @Test
    void aLateGeneratorKeepsTheIntendedTimes() {
        generator(everyMilliFrom(-2 * MILLI), 0, 10).work(MILLI);

        assertThat(offers).extracting(Offer::intended).containsExactly(-2 * MILLI, -MILLI, 0L, MILLI);
        assertThat(offers).allMatch(offer -> offer.sent() == MILLI && !offer.heldBack());
    }

    @Test
    void aRequestThatWaitsForAClientKeepsItsIntendedTime() {
        var generator = generator(everyMilliFrom(0), 0, 1);
        generator.work(0);
        generator.work(5 * MILLI);
        confirm(generator, 0, 1, 9 * MILLI);
        generator.work(9 * MILLI);

        assertThat(offers).containsExactly(new Offer(0, 0, false), new Offer(MILLI, 9 * MILLI, true));
    }

    @Test
    void aStallBoundsWhatIsSentButEveryRequestIsAccountedFor() {
        var generator = generator(everyMilliFrom(0), 1 << 20, 1000);
        generator.endAt(500 * MILLI);
        for (long now = 0; now < 900 * MILLI; now += MILLI) {
            generator.work(now);
        }
        assertThat(sent).hasSize(Bundle.WINDOW_BYTES >> 20);
        assertThat(generator.isDrained()).isFalse();

        generator.abandon();

        assertThat(offers)
                .extracting(Offer::intended)
                .isEqualTo(LongStream.range(0, 500).map(i -> i * MILLI).boxed().toList());
    }

    @Test
    void replicasMayForgetOnlyBelowTheOldestUnconfirmedBundle() {
        var generator = generator(everyMilliFrom(0), 0, 10);
        generator.work(0);
        generator.work(MILLI);
        confirm(generator, 1, 1, MILLI);
        generator.work(2 * MILLI);
        confirm(generator, 0, 1, 2 * MILLI);
        generator.work(3 * MILLI);

        assertThat(sent).extracting(each -> each.bundle().confirmedBelow()).containsExactly(0L, 0L, 0L, 2L);
    }

    @Test
    void aClientThatThinksChoosesItsNextSendTime() {
        IntFunction<ClientEmulator> thinkers = id -> new ClientEmulator() {
            @Override
            public void nextRequest(ByteBuffer request) {}

            @Override
            public Duration thinkTime() {
                return Duration.ofNanos(List.of(70, 0, 30).get(id));
            }
        };
        var generator =
                new LoadGenerator(new LoadGenerator.Settings(3, 2, 0, 10, 1), new ClosedLoop(3, 0), thinkers, outlet);
        generator.work(0);
        confirm(generator, 0, 3, 5);

        assertThat(generator.work(5)).isEqualTo(35);
        generator.work(100);
        assertThat(offers).extracting(Offer::intended).containsExactly(0L, 0L, 0L, 5L, 35L, 75L);
    }

    @Test
    void aClosedLoopKeepsItsConcurrencyUntilTheEnd() {
        var generator = generator(new ClosedLoop(3, 0), 0, 10);
        generator.endAt(10);
        generator.work(0);
        confirm(generator, 0, 3, 5);
        generator.work(5);
        confirm(generator, 1, 3, 10);
        generator.work(10);

        assertThat(offers).extracting(Offer::intended).containsExactly(0L, 0L, 0L, 5L, 5L, 5L);
        assertThat(generator.isDrained()).isTrue();
    }
}

package dev.faultline.core.link;

import static dev.faultline.core.link.LinkRig.MICROS;
import static dev.faultline.core.link.LinkRig.MILLIS;
import static dev.faultline.core.link.LinkRig.SECONDS;
import static dev.faultline.core.link.LinkRig.cut;
import static dev.faultline.core.link.LinkRig.delayed;
import static dev.faultline.core.link.LinkRig.jittery;
import static dev.faultline.core.link.LinkRig.limited;
import static dev.faultline.core.link.LinkRig.link;
import static dev.faultline.core.link.LinkRig.lossy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.core.Conditions.Outgoing;
import dev.faultline.core.Node;
import dev.faultline.core.Wire;
import dev.faultline.core.link.LinkRig.Arrival;
import dev.faultline.model.plan.Link.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinksTest {
    private static final Outgoing PLAIN = delayed(0);
    private static final Outgoing JITTERY = jittery(10 * MILLIS, 3 * MILLIS, Distribution.NORMAL);
    private static final long BYTE_PER_MILLISECOND = 8000;

    @Test
    void aPlainLinkPassesAMessageOnAtOnce() {
        var rig = new LinkRig(1, PLAIN);
        rig.send(1, 4);

        assertThat(rig.arrivals).containsExactly(new Arrival(1, 0, 0));
        assertThat(rig.links.release()).isEqualTo(Node.NEVER);
    }

    @Test
    void eachLinkHasItsOwnLatency() {
        var rig = new LinkRig(1, delayed(2 * MILLIS), delayed(250 * MICROS));
        rig.send(1, 4);
        rig.send(2, 4);
        rig.drain();

        assertThat(rig.arrivals).containsExactly(new Arrival(2, 1, 250 * MICROS), new Arrival(1, 0, 2 * MILLIS));
    }

    /** Fifty thousand single requests a second, and a million in bundles. */
    @ParameterizedTest
    @CsvSource({"20, 128", "1000, 140000"})
    void delayAloneDropsNothing(long gapMicros, int bytes) {
        var rig = new LinkRig(1, delayed(100 * MILLIS));
        var expected = new ArrayList<Long>();
        while (rig.now() < SECONDS) {
            expected.add(rig.now() + 100 * MILLIS);
            rig.send(1, bytes);
            rig.advance(gapMicros * MICROS);
        }
        rig.drain();

        assertThat(rig.times()).isEqualTo(expected);
        assertThat(rig.links.overflowed()).isZero();
    }

    @Test
    void anIdleLinkSavesUpNoBandwidth() {
        var rig = new LinkRig(1, limited(5 * MILLIS, BYTE_PER_MILLISECOND));
        rig.advance(SECONDS);
        rig.send(1, 100);
        rig.send(1, 10);
        rig.drain();

        assertThat(rig.times()).containsExactly(1105 * MILLIS, 1115 * MILLIS);
    }

    @Test
    void aLongerLatencySparesWhatIsInFlight() {
        var rig = new LinkRig(1, delayed(10 * MILLIS));
        rig.send(1, 4);
        rig.advance(MILLIS);
        rig.configure(delayed(100 * MILLIS));
        rig.send(1, 4);
        rig.drain();

        assertThat(rig.times()).containsExactly(10 * MILLIS, 101 * MILLIS);
    }

    @Test
    void aLiftedDelayOrTotalLossDoesNotLinger() {
        var rig = new LinkRig(1, delayed(60 * SECONDS), lossy(0, 1));
        rig.send(1, 4);
        rig.send(2, 4);
        rig.advance(SECONDS);
        rig.configure(delayed(2 * MILLIS), PLAIN);
        rig.send(2, 4);
        rig.drain();

        assertThat(rig.arrivals)
                .containsExactly(
                        new Arrival(2, 1, SECONDS), new Arrival(2, 2, SECONDS), new Arrival(1, 0, 1002 * MILLIS));
    }

    @Test
    void aNewBandwidthAppliesToTheBytesThatHaveNotLeft() {
        var rig = new LinkRig(1, limited(0, BYTE_PER_MILLISECOND));
        rig.send(1, 100);
        rig.send(1, 100);
        rig.advance(40 * MILLIS);
        rig.configure(limited(0, 2 * BYTE_PER_MILLISECOND));
        rig.drain();

        assertThat(rig.times()).containsExactly(70 * MILLIS, 120 * MILLIS);
    }

    @Test
    void aCutHoldsItsMessagesUntilItHealsAndSparesOtherLinks() {
        Outgoing link = delayed(10 * MILLIS);
        var rig = new LinkRig(1, link, link);
        rig.send(1, 4);
        rig.advance(MILLIS);
        rig.configure(cut(link), link);
        rig.send(1, 4);
        rig.send(2, 4);
        rig.advance(999 * MILLIS);
        assertThat(rig.links.release()).isEqualTo(Node.NEVER);
        rig.configure(link, link);
        rig.drain();

        assertThat(rig.arrivals)
                .containsExactly(
                        new Arrival(2, 2, 11 * MILLIS),
                        new Arrival(1, 0, 1010 * MILLIS),
                        new Arrival(1, 1, 1010 * MILLIS));
    }

    @Test
    void aHealedLinkSendsItsBacklogAtItsBandwidth() {
        Outgoing link = limited(0, BYTE_PER_MILLISECOND);
        var rig = new LinkRig(1, cut(link));
        rig.send(1, 100);
        rig.send(1, 100);
        rig.advance(SECONDS);
        rig.configure(link);
        rig.drain();

        assertThat(rig.times()).containsExactly(1100 * MILLIS, 1200 * MILLIS);
    }

    @Test
    void aFullQueueDropsAndCountsTheNewestMessagesUntilItHasRoom() {
        var rig = new LinkRig(1, cut(PLAIN), cut(PLAIN));
        for (int i = 0; i < 70; i++) {
            rig.send(1, (1 << 20) - QueueBudget.ENTRY_OVERHEAD_BYTES);
        }
        int elsewhere = rig.send(2, 1 << 20);
        rig.configure(delayed(MILLIS), PLAIN);
        rig.drain();
        int later = rig.send(1, 1 << 20);
        rig.drain();

        assertThat(rig.links.overflowed()).isEqualTo(6);
        assertThat(rig.numbers(1))
                .isEqualTo(IntStream.concat(IntStream.range(0, 64), IntStream.of(later))
                        .boxed()
                        .toList());
        assertThat(rig.numbers(2)).containsExactly(elsewhere);
    }

    @Test
    void oneLargeMessageAtATimeHasAPlaceOfItsOwn() {
        var budget = new QueueBudget();
        byte[] large = new byte[QueueBudget.LIMIT_BYTES + 1];

        assertThat(budget.reserve(large)).isTrue();
        assertThat(budget.reserve(large)).isFalse();
        assertThat(Stream.generate(() -> new byte[0]).takeWhile(budget::reserve).count())
                .isEqualTo(1 << 20);
        budget.free(large);
        assertThat(budget.reserve(large)).isTrue();
    }

    @Test
    void aMessagePastTheLimitIsRefusedAsItIsSent() {
        var rig = new LinkRig(1, delayed(MILLIS));

        assertThatThrownBy(() -> rig.send(1, Wire.MAX_MESSAGE_BYTES + 1))
                .hasMessage("a message of 268435457 bytes exceeds the limit of 268435456");
    }

    @Test
    void theSeedAloneDecidesALinksDraws() {
        List<Long> undisturbed = arrivalsAtNodeOne(1, false);

        assertThat(arrivalsAtNodeOne(1, true)).hasSize(100).isEqualTo(undisturbed);
        assertThat(arrivalsAtNodeOne(2, false)).isNotEqualTo(undisturbed);
    }

    private static List<Long> arrivalsAtNodeOne(long seed, boolean useAndEditAnotherLink) {
        var rig = new LinkRig(seed, JITTERY, JITTERY);
        for (int i = 0; i < 100; i++) {
            rig.send(1, 4);
            if (useAndEditAnotherLink) {
                rig.send(2, 4);
                rig.configure(JITTERY, jittery(i * MILLIS, MILLIS, Distribution.UNIFORM));
            }
            rig.advance(MILLIS);
        }
        rig.drain();
        return rig.arrivals.stream()
                .filter(arrival -> arrival.to() == 1)
                .map(Arrival::time)
                .toList();
    }

    @Test
    void anyEditsLeaveEachMessageDeliveredOnceInOrderAndNeverThroughACut() {
        for (int seed = 0; seed < 200; seed++) {
            var random = new SplittableRandom(seed);
            Outgoing[] settings = {anyLink(random), anyLink(random)};
            var rig = new LinkRig(seed, settings);
            List<List<Integer>> sent = List.of(new ArrayList<>(), new ArrayList<>());
            for (int step = 0; step < 200; step++) {
                int before = rig.arrivals.size();
                int link = random.nextInt(2);
                if (random.nextInt(10) == 0) {
                    settings[link] = anyLink(random);
                    rig.configure(settings);
                }
                sent.get(link).add(rig.send(link + 1, random.nextInt(4, 5000)));
                rig.advance(random.nextLong(5 * MILLIS));
                assertThat(rig.arrivals.subList(before, rig.arrivals.size()))
                        .as("seed %d", seed)
                        .noneMatch(arrival -> settings[arrival.to() - 1].cut());
            }
            rig.configure(PLAIN, PLAIN);
            rig.advance(0);

            assertThat(List.of(rig.numbers(1), rig.numbers(2)))
                    .as("seed %d", seed)
                    .isEqualTo(sent);
        }
    }

    private static Outgoing anyLink(SplittableRandom random) {
        Outgoing link = random.nextInt(4) == 0
                ? PLAIN
                : link(
                        random.nextLong(20 * MILLIS),
                        random.nextLong(5 * MILLIS),
                        List.of(Distribution.values()).get(random.nextInt(3)),
                        random.nextBoolean() ? 0 : random.nextDouble(),
                        random.nextBoolean() ? Optional.empty() : Optional.of(1L << random.nextInt(34)));
        return random.nextInt(4) == 0 ? cut(link) : link;
    }
}

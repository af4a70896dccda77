package dev.faultline.algorithms.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.chain.Message.Proposal;
import dev.faultline.api.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The voting, locking and commit rules. Replica 0 leads rounds 1 to 10, 2 leads from 21, and 3 from 31. */
class RulesTest {
    private final Others hotStuff = new Others(new HotStuffProvider(), 10);
    private final Others jolteon = new Others(new JolteonProvider(), 10);

    /** Has the subject vote for a block in each of these rounds, each on the one before. */
    private static List<Proposal> chain(Others others, long... rounds) {
        var blocks = new ArrayList<Proposal>();
        for (long round : rounds) {
            blocks.add(others.accepted(blocks.isEmpty() ? others.first(round) : others.child(round, blocks.getLast())));
        }
        return blocks;
    }

    private static long deliveredOnceCertified(Others others, long... rounds) {
        others.show(others.qc(chain(others, rounds).getLast()));
        return others.subject.delivered();
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0, 0",
        "1 2, 0, 1",
        "1 2 3, 1, 2",
        "1 21, 0, 0",
        "1 21 22, 0, 2",
        "1 2 21, 0, 1",
        "1 21 22 31 32, 0, 4",
        "1 21 22 23, 2, 3"
    })
    void onlyConsecutiveRoundsCommit(String chain, long inHotStuff, long inJolteon) {
        long[] rounds = Stream.of(chain.split(" ")).mapToLong(Long::parseLong).toArray();

        assertThat(deliveredOnceCertified(hotStuff, rounds)).isEqualTo(inHotStuff);
        assertThat(deliveredOnceCertified(jolteon, rounds)).isEqualTo(inJolteon);
    }

    @Test
    void hotStuffRefusesToForkBelowItsLockEvenAfterARestart() {
        List<Proposal> blocks = chain(hotStuff, 1, 21, 22, 23);
        hotStuff.subject.restart();

        assertThat(hotStuff.propose(hotStuff.child(31, blocks.get(0)))).isFalse();
        assertThat(hotStuff.propose(hotStuff.child(41, blocks.get(1)))).isTrue();
    }

    @Test
    void hotStuffLeavesItsLockForANewerCertificate() {
        chain(hotStuff, 1, 2, 3);
        Proposal rival = hotStuff.first(21);

        assertThat(hotStuff.propose(rival)).isFalse();
        assertThat(hotStuff.propose(hotStuff.child(22, rival))).isTrue();
    }

    @Test
    void hotStuffLocksByACertificateThatIsNotItsHighest() {
        Proposal first = hotStuff.accepted(hotStuff.first(1));
        hotStuff.show(hotStuff.qc(hotStuff.first(21)));
        hotStuff.accepted(hotStuff.child(31, hotStuff.child(2, first)));
        hotStuff.subject.restart();

        assertThat(hotStuff.propose(hotStuff.first(41))).isFalse();
    }

    @Test
    void jolteonRefusesToForkBelowACertificateThatOneTimeoutReports() {
        List<Proposal> blocks = chain(jolteon, 1, 2, 3);

        assertThat(jolteon.propose(
                        new Proposal(21, Batch.EMPTY, jolteon.qc(blocks.get(0)), Optional.of(jolteon.tc(20, 2)))))
                .isFalse();
        assertThat(jolteon.round()).isEqualTo(21);
        assertThat(jolteon.propose(
                        new Proposal(31, Batch.EMPTY, jolteon.qc(blocks.get(1)), Optional.of(jolteon.tc(30, 2)))))
                .isTrue();
    }

    @Test
    void jolteonAcceptsAGapOnlyWithTimeoutsOfThePreviousRound() {
        for (Optional<TimeoutCertificate> tc :
                List.of(Optional.<TimeoutCertificate>empty(), Optional.of(jolteon.tc(10, 0)))) {
            var others = new Others(new JolteonProvider(), 10);
            others.subject.hear(0, new Message.Sync(Certificates.GENESIS, Optional.of(others.tc(20, 0))));

            assertThat(others.round()).isEqualTo(21);
            assertThat(others.propose(new Proposal(21, Batch.EMPTY, Certificates.GENESIS, tc)))
                    .isFalse();
        }
    }

    @Test
    void jolteonRefusesTimeoutsWhoseReportWasLowered() {
        List<Proposal> blocks = chain(jolteon, 1, 2, 3);
        TimeoutCertificate genuine = jolteon.tc(20, 2);
        jolteon.subject.hear(0, new Message.Sync(Certificates.GENESIS, Optional.of(genuine)));
        var lowered = new TimeoutCertificate(
                20,
                genuine.entries().stream()
                        .map(entry -> new TimeoutCertificate.Entry(entry.signer(), 0, entry.signature()))
                        .toList());

        assertThat(jolteon.propose(new Proposal(21, Batch.EMPTY, jolteon.qc(blocks.get(0)), Optional.of(lowered))))
                .isFalse();
        assertThat(jolteon.propose(jolteon.child(21, blocks.get(1)))).isTrue();
    }
}

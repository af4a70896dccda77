package dev.faultline.algorithms.minbft;

import static dev.faultline.algorithms.ScriptedCluster.MOMENT;
import static dev.faultline.algorithms.ScriptedCluster.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.minbft.Message.Checkpoint;
import dev.faultline.algorithms.minbft.Message.Decisions;
import dev.faultline.algorithms.minbft.Message.FetchBatch;
import dev.faultline.algorithms.minbft.Message.FetchStream;
import dev.faultline.algorithms.minbft.Message.NewView;
import dev.faultline.algorithms.minbft.Message.Prepare;
import dev.faultline.algorithms.minbft.Message.Rejoin;
import dev.faultline.algorithms.minbft.Message.StreamPart;
import dev.faultline.algorithms.minbft.Message.ViewChange;
import dev.faultline.api.Batch;
import dev.faultline.api.TrustedCounter.Certificate;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Liars that cannot break agreement, and try to stall or overload the others instead. */
class SabotageTest {
    @Test
    void aFeignedWipeDoesNotLeaveOneReplicaAloneWithABatch() {
        var cluster = new Cluster(3, "", 0);
        Liar primary = cluster.liar(0);
        Prepare prepare = primary.prepare(0, 1, cluster.request());

        primary.send(2, primary.certify(Rejoin::new), primary.prepare(0, 1, cluster.newBatch()));
        primary.send(1, prepare);
        assertThat(cluster.positions(1, 2)).containsExactly(1L, 0L);
        cluster.pass(TIMEOUT.multipliedBy(5));

        assertThat(cluster.positions(1, 2)).containsOnly(1L);
        assertThat(cluster.views(1, 2)).containsOnly(0L);
    }

    @Test
    void aFeignedWipeDoesNotHideABackupsVoteEither() {
        var cluster = new Cluster(5, "", 0, 4);
        Prepare prepare = cluster.liar(0).prepare(0, 1, cluster.newBatch());
        Message vote = cluster.liar(4).commit(prepare.proposal());
        for (Liar liar : List.of(cluster.liar(0), cluster.liar(4))) {
            Rejoin rejoin = liar.certify(Rejoin::new);
            liar.send(2, rejoin);
            liar.send(3, rejoin);
        }

        cluster.liar(0).send(1, prepare);
        cluster.liar(4).send(1, vote);
        cluster.pass(MOMENT);

        assertThat(cluster.positions(1, 2, 3)).containsOnly(1L);
    }

    @Test
    void aDecisionTakesAMajoritysVotesForThatProposalInThatView() {
        var cluster = new Cluster(3, "", 0, 1);
        Liar primary = cluster.liar(0);
        Liar backup = cluster.liar(1);
        Prepare first = primary.prepare(0, 1, cluster.newBatch());
        Prepare second = primary.prepare(0, 1, cluster.newBatch());
        Certificate own = second.proposal().ui();
        Certificate forFirst = backup.commit(first.proposal()).ui();
        backup.viewChange(1, List.of());
        Certificate late = backup.commit(second.proposal()).ui();
        Certificate again = primary.commit(second.proposal()).ui();
        primary.send(2, primary.certify(Rejoin::new));

        for (var votes : List.of(List.of(own), List.of(own, again), List.of(own, forFirst), List.of(own, late))) {
            primary.send(2, new Decisions(List.of(new Decision(second.proposal(), votes))), second);
        }
        assertThat(cluster.position(2)).isZero();

        var genuine = new Decision(first.proposal(), List.of(first.proposal().ui(), forFirst));
        primary.send(2, new Decisions(List.of(genuine)), first);
        assertThat(cluster.positionOf(first.batch())).isEqualTo(1);
    }

    @Test
    void aBatchAboveTheSizeLimitGetsNoVote() {
        var cluster = new Cluster(3, "maxBatchBytes: 15", 0);
        var large = new Batch(List.of(
                cluster.newBatch(10).bundles().getFirst(),
                cluster.newBatch(10).bundles().getFirst()));

        cluster.liar(0).broadcast(cluster.liar(0).prepare(0, 1, large));

        assertThat(cluster.positions(1, 2)).containsOnly(0L);
    }

    @Test
    void aViewChangeThatUnderstatesItsCheckpointIsInvalidRatherThanCutShort() {
        var cluster = new Cluster(3, "checkpointPeriod: 2", 0);
        Liar liar = cluster.liar(0);
        cluster.drop(letter -> letter.involves(2) && !letter.involves(0));
        for (int position = 1; position <= 5; position++) {
            liar.send(2, liar.prepare(0, position, cluster.newBatch()));
            if (position == 2) {
                liar.send(
                        2,
                        liar.checkpoint(
                                cluster.sent(2, Checkpoint.class).getFirst().id()));
            }
        }
        assertThat(cluster.position(2)).isEqualTo(5);

        assertThat(liar.rules().check(liar.viewChange(1, liar.log()))).isEmpty();
    }

    @Test
    void aNewViewThatNamesMoreThanAMajorityIsNotKept() {
        var cluster = new Cluster(3, "", 2);
        Liar liar = cluster.liar(2);
        ViewChange own = liar.viewChange(2, List.of());

        liar.send(0, own, liar.newView(InstalledView.FIRST.start(), own, own, own), new FetchStream(2, 1));

        assertThat(cluster.sent(0, StreamPart.class).getLast().messages()).containsExactly(own.departure());
    }

    @Test
    void aLongStreamIsServedInPartsOfLimitedSize() {
        var cluster = new Cluster(9, "", 8);
        cluster.crash(2, 3, 4, 5, 6, 7);
        Liar liar = cluster.liar(8);
        ViewChange own = liar.viewChange(8, List.of());
        ViewChange[] named = Collections.nCopies(5, own).toArray(ViewChange[]::new);
        NewView[] flood = IntStream.range(0, 3000)
                .mapToObj(_ -> liar.newView(InstalledView.FIRST.start(), named))
                .toArray(NewView[]::new);

        liar.send(0, own);
        liar.send(0, flood);
        cluster.pass(MOMENT);

        List<StreamPart> parts = cluster.sent(0, StreamPart.class);
        assertThat(parts.getFirst().messages().size()).isLessThan(flood.length);
        assertThat(parts.getLast().messages().getLast()).isEqualTo(flood[flood.length - 1]);
    }

    /** The window is 512 positions. */
    @ParameterizedTest
    @CsvSource({"512, 512, 512", "2000, 2000, 0", "2000, 1, 1"})
    void batchesThatDoNotExistHoldUpNoViewChange(int proposals, int positions, int mostFetched) {
        var cluster = new Cluster(3, "", 0);
        Liar liar = cluster.liar(0);
        cluster.drop(letter -> letter.involves(2) && !letter.involves(0));
        Prepare real = liar.prepare(0, 1, cluster.newBatch());
        liar.send(2, real);
        IntStream.range(1, proposals).forEach(i -> liar.prepare(0, 1 + i % positions, cluster.newBatch()));
        Batch waiting = cluster.request();
        cluster.pass(TIMEOUT);

        cluster.drop(letter -> letter.involves(2) && !letter.is(ViewChange.class) && !letter.involves(0));
        liar.send(1, liar.status(0), liar.request(1), liar.viewChange(1, liar.log()));
        cluster.pass(TIMEOUT.dividedBy(2));
        cluster.heal();
        cluster.pass(MOMENT);

        assertThat(cluster.views(1, 2)).containsOnly(1L);
        assertThat(cluster.positionOf(waiting)).isEqualTo(2);
        assertThat(cluster.sent(1, FetchBatch.class).stream()
                        .filter(fetch -> !fetch.proposal().equals(real.proposal()))
                        .count())
                .isLessThanOrEqualTo(Math.max(0, mostFetched - 1));
    }
}

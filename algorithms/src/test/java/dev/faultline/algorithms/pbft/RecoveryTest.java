package dev.faultline.algorithms.pbft;

import static dev.faultline.algorithms.ScriptedCluster.MOMENT;
import static dev.faultline.algorithms.ScriptedCluster.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.Improvised;
import dev.faultline.algorithms.ScriptedCluster;
import dev.faultline.algorithms.common.Notary;
import dev.faultline.algorithms.pbft.Message.Commit;
import dev.faultline.algorithms.pbft.Message.NewView;
import dev.faultline.algorithms.pbft.Message.PrePrepare;
import dev.faultline.algorithms.pbft.Message.Prepare;
import dev.faultline.algorithms.pbft.Message.Proposal;
import dev.faultline.algorithms.pbft.Message.Sync;
import dev.faultline.algorithms.pbft.Message.ViewChange;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
    private final ScriptedCluster cluster = new ScriptedCluster(new PbftProvider(), 4, "checkpointPeriod: 4");

    @ParameterizedTest
    @ValueSource(classes = {PrePrepare.class, Prepare.class, Commit.class})
    void aLostPhaseIsSentAgainWithoutAViewChange(Class<?> lost) {
        cluster.startAll();
        cluster.crash(3);
        cluster.drop(letter -> letter.is(lost));
        cluster.request(3);
        assertThat(cluster.positions(0, 1, 2)).containsOnly(0L);

        cluster.heal();
        cluster.pass(MOMENT);
        assertThat(cluster.positions(0, 1, 2)).containsOnly(3L);
        assertThat(cluster.views(0, 1, 2)).containsOnly(0L);
    }

    @ParameterizedTest
    @ValueSource(classes = {ViewChange.class, NewView.class})
    void aLostPartOfAViewChangeIsFetched(Class<?> lost) {
        cluster.startAll();
        cluster.crash(0);
        cluster.drop(letter -> letter.is(lost));
        cluster.request();
        cluster.pass(TIMEOUT.plusMillis(50));
        assertThat(cluster.positions(1, 2, 3)).containsOnly(0L);

        cluster.heal();
        cluster.pass(MOMENT);
        assertThat(cluster.positions(1, 2, 3)).containsOnly(1L);
        assertThat(cluster.views(1, 2, 3)).containsOnly(1L);
    }

    @Test
    void whatOneReplicaExecutedSurvivesUnderAPrimaryThatNeverSawIt() {
        cluster.startAll();
        cluster.drop(letter -> letter.to() == 1 || (letter.is(Commit.class) && letter.to() != 0));
        Batch earlier = cluster.request();
        cluster.request();
        assertThat(cluster.positions(0, 1, 2, 3)).containsExactly(2L, 0L, 0L, 0L);

        cluster.crash(0);
        cluster.start(1);
        cluster.heal();
        cluster.drop(letter ->
                letter.message() instanceof Commit commit && commit.proposal().view() == 0);
        Batch later = cluster.request();
        cluster.pass(TIMEOUT.plus(MOMENT));
        assertThat(cluster.positions(1, 2, 3)).containsOnly(3L);
        assertThat(List.of(cluster.positionOf(earlier), cluster.positionOf(later)))
                .containsExactly(1L, 3L);
    }

    @Test
    void aPrimaryThatTellsEachBackupAnotherBatchIsReplaced() {
        var liars = new ArrayList<BroadcastContext<Message>>();
        cluster.corrupt(0, Improvised.puppet(Message.class, liars::add));
        cluster.startAll();
        BroadcastContext<Message> liar = liars.getFirst();
        for (int backup = 1; backup <= 3; backup++) {
            Batch batch = cluster.newBatch();
            var proposal = new Proposal(0, 1, batch.digest());
            liar.send(backup, new PrePrepare(0, 1, batch, new Notary(liar).sign(proposal)));
            liar.send(backup, new Commit(proposal));
        }
        Batch wanted = cluster.request();
        cluster.pass(TIMEOUT.plus(MOMENT));

        assertThat(cluster.positionOf(wanted)).isOne();
        assertThat(cluster.views(1, 2, 3)).containsOnly(1L);
    }

    @Test
    void thePrimaryWaitsForAStableCheckpointAfterTwoPeriods() {
        cluster.startAll();
        cluster.drop(letter -> letter.is(Sync.class));
        cluster.request(9);
        assertThat(cluster.positions(0, 1, 2, 3)).containsOnly(8L);

        cluster.heal();
        cluster.pass(MOMENT);
        assertThat(cluster.positions(0, 1, 2, 3)).containsOnly(9L);
    }
}

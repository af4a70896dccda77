package dev.faultline.algorithms.minbft;

import static dev.faultline.algorithms.ScriptedCluster.MOMENT;
import static dev.faultline.algorithms.ScriptedCluster.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.minbft.Message.Commit;
import dev.faultline.algorithms.minbft.Message.ViewChange;
import dev.faultline.api.Batch;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lost messages, restarts and lost storage. */
class RecoveryTest {
    private final Cluster cluster = new Cluster(3, "checkpointPeriod: 8");

    @Test
    void aGapIsFetchedAsSoonAsTheNextMessageShowsIt() {
        cluster.drop(letter -> letter.to() == 2);
        cluster.request(3);

        cluster.heal();
        cluster.request();

        assertThat(cluster.position(2)).isEqualTo(4);
    }

    @Test
    void aLostLastMessageIsFoundByTheHeartbeat() {
        cluster.drop(_ -> true);
        cluster.request();

        cluster.heal();
        cluster.pass(Duration.ofMillis(100));

        assertThat(cluster.positions(0, 1, 2)).containsOnly(1L);
    }

    @Test
    void aGapIsFetchedFromAnyPeerWhenItsSenderIsGone() {
        cluster.drop(letter -> letter.to() == 2);
        cluster.request(3);
        cluster.crash(0);

        cluster.heal();
        cluster.pass(MOMENT);

        assertThat(cluster.position(2)).isEqualTo(3);
        assertThat(cluster.views(1, 2)).containsOnly(0L);
    }

    @Test
    void aRestartOfAllLosesNothing() {
        cluster.request(10);
        cluster.drop(letter -> letter.to() != 1);
        Batch executedByOne = cluster.request();

        cluster.crash(0, 1, 2);
        cluster.heal();
        IntStream.range(0, 3).forEach(cluster::start);
        assertThat(cluster.positions(0, 1, 2)).as("from their snapshots").containsOnly(8L);
        cluster.pass(MOMENT);
        cluster.request();

        assertThat(cluster.positionOf(executedByOne)).isEqualTo(11);
        assertThat(cluster.positions(0, 1, 2)).containsOnly(12L);
        assertThat(cluster.sent(1, Commit.class)).as("no vote is cast twice").hasSize(12);
    }

    @Test
    void aRestartOfAllInAViewChangeResumesIt() {
        cluster.request(3);
        cluster.crash(0);
        cluster.drop(letter -> letter.is(ViewChange.class));
        cluster.request();
        cluster.pass(TIMEOUT.plus(MOMENT));
        assertThat(cluster.views(1, 2)).containsOnly(0L);

        cluster.heal();
        IntStream.range(0, 3).forEach(cluster::start);
        cluster.pass(MOMENT);

        assertThat(cluster.views(0, 1, 2)).containsOnly(1L);
        assertThat(cluster.positions(0, 1, 2))
                .as("the three, and the view's empty first batch")
                .containsOnly(4L);
    }

    @Test
    void aWipedReplicaCatchesUpAndTakesItsLogBackForTheNextViewChange() {
        cluster.request(11);

        cluster.wipe(2);
        cluster.pass(MOMENT);
        assertThat(cluster.position(2)).isEqualTo(11);

        cluster.crash(0);
        Batch batch = cluster.request();
        cluster.pass(TIMEOUT);
        assertThat(cluster.positionOf(batch)).isEqualTo(12);
        assertThat(cluster.positions(1, 2)).containsOnly(12L);
    }

    @Test
    void aWipedReplicaVotesAgainAlthoughNobodyHasItsLastMessages() {
        cluster.drop(letter -> letter.from() == 2);
        cluster.request(3);
        cluster.heal();

        cluster.wipe(2);
        cluster.pass(MOMENT);
        cluster.crash(1);
        cluster.request();

        assertThat(cluster.positions(0, 2)).containsOnly(4L);
    }

    @ParameterizedTest
    @CsvSource({"false, 0, 0", "false, 8, 1", "true, 0, 0", "true, 8, 1"})
    void forgottenVotesBarAViewChangeUntilACheckpointCoversThem(boolean replaced, int laterRequests, int viewChanges) {
        cluster.drop(letter -> letter.from() == 2);
        cluster.request(3);
        cluster.heal();
        loseStorage(2, replaced);
        cluster.pass(MOMENT);
        cluster.request(laterRequests);

        cluster.crash(0);
        cluster.request();
        cluster.pass(TIMEOUT.plus(MOMENT));

        assertThat(cluster.sent(2, ViewChange.class)).hasSize(viewChanges);
        assertThat(cluster.views(1, 2)).containsOnly((long) viewChanges);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPrimaryThatLostItsStorageNeverProposesForAPositionAgain(boolean replaced) {
        cluster.drop(letter -> letter.to() == 2);
        Batch first = cluster.request();
        cluster.drop(letter -> letter.involves(1));

        loseStorage(0, replaced);
        Batch second = cluster.request();
        assertThat(cluster.position(2)).isZero();

        cluster.heal();
        cluster.pass(TIMEOUT.multipliedBy(2));
        assertThat(cluster.positionOf(first)).isEqualTo(1);
        assertThat(cluster.positionOf(second)).isEqualTo(2);
        assertThat(cluster.positions(0, 1, 2)).allMatch(position -> position >= 2);
    }

    private void loseStorage(int replica, boolean withItsCounter) {
        if (withItsCounter) {
            cluster.replace(replica);
        } else {
            cluster.wipe(replica);
        }
    }
}

package dev.faultline.algorithms.minbft;

import static dev.faultline.algorithms.ScriptedCluster.MOMENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.common.CheckpointId;
import dev.faultline.algorithms.common.SnapshotSource;
import dev.faultline.algorithms.minbft.Certified.Proposal;
import dev.faultline.algorithms.minbft.Message.Commit;
import dev.faultline.algorithms.minbft.Message.FetchSnapshot;
import dev.faultline.algorithms.minbft.Message.FetchStream;
import dev.faultline.algorithms.minbft.Message.FetchViewChange;
import dev.faultline.algorithms.minbft.Message.Prepare;
import dev.faultline.algorithms.minbft.Message.Rejoin;
import dev.faultline.algorithms.minbft.Message.ReqViewChange;
import dev.faultline.algorithms.minbft.Message.Status;
import dev.faultline.algorithms.minbft.Message.StreamPart;
import dev.faultline.api.Batch;
import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NormalCaseTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 7})
    void executesARequestWithoutWaitingForAnyTimer(int replicas) {
        var cluster = new Cluster(replicas, "");

        Batch batch = cluster.request();

        assertThat(cluster.positionOf(batch)).isEqualTo(1);
        assertThat(cluster.positions(IntStream.range(0, replicas).toArray())).containsOnly(1L);
    }

    @ParameterizedTest
    @CsvSource({"3, 1, 0", "3, 2, 1", "4, 2, 0", "4, 3, 1", "10, 5, 0", "10, 6, 1"})
    void executionTakesAMajorityAlsoWhereThatIsMoreThanFPlusOne(int replicas, int running, long executed) {
        var cluster = new Cluster(replicas, "");
        cluster.crash(IntStream.range(running, replicas).toArray());

        cluster.request();

        assertThat(cluster.position(0)).isEqualTo(executed);
    }

    @Test
    void requestsThatWaitForThePipelineShareBatchesOfLimitedSize() {
        var cluster = new Cluster(3, "pipeline: 2, maxBatchBytes: 15");
        cluster.drop(letter -> letter.is(Commit.class));

        cluster.request(7);
        assertThat(cluster.sent(0, Prepare.class)).hasSize(2);

        cluster.heal();
        cluster.pass(MOMENT);
        assertThat(cluster.sent(0, Prepare.class))
                .extracting(prepare -> prepare.batch().bundles().size())
                .containsExactly(1, 1, 3, 2);
    }

    @Test
    void aPrepareFirstSeenInACommitCountsAndItsBatchIsFetched() {
        var cluster = new Cluster(3, "");
        cluster.drop(letter -> (letter.from() == 0 && letter.to() == 2) || letter.is(StreamPart.class));

        cluster.request();
        cluster.pass(MOMENT);

        assertThat(cluster.position(2)).isEqualTo(1);
        assertThat(cluster.sent(2, Commit.class)).hasSize(1);
    }

    @Test
    void ofTwoProposalsForAPositionEveryoneTakesTheFirst() {
        var cluster = new Cluster(3, "", 0);
        Liar primary = cluster.liar(0);
        Prepare first = primary.prepare(0, 1, cluster.newBatch());
        Prepare second = primary.prepare(0, 1, cluster.newBatch());

        primary.send(2, second);
        assertThat(cluster.position(2)).as("it waits for the gap").isZero();
        primary.send(1, first, second);
        cluster.pass(MOMENT);

        assertThat(cluster.positions(1, 2)).containsOnly(1L);
        assertThat(cluster.positionOf(first.batch())).isEqualTo(1);
    }

    @Test
    void aFeignedWipeDoesNotHideTheFirstProposal() {
        var cluster = new Cluster(3, "", 0);
        Liar primary = cluster.liar(0);
        cluster.drop(letter -> !letter.involves(0));

        primary.send(1, primary.prepare(0, 1, cluster.newBatch()));
        primary.send(2, primary.certify(Rejoin::new), primary.prepare(0, 1, cluster.newBatch()));

        assertThat(cluster.positions(1, 2)).containsExactly(1L, 0L);
    }

    @Test
    void aBackupVotesInPositionOrderAndALateProposalIsVoid() {
        var cluster = new Cluster(3, "", 0);
        Liar primary = cluster.liar(0);

        primary.broadcast(primary.prepare(0, 2, cluster.newBatch()), primary.prepare(0, 1, cluster.newBatch()));

        assertThat(cluster.sent(1, Commit.class)).isEmpty();
    }

    @Test
    void aVoteThatItsCounterDoesNotAttestIsVoid() {
        var cluster = new Cluster(3, "", 0);

        cluster.liar(0).broadcast(cluster.liar(0).prepareUnmarked(1, cluster.newBatch()));

        assertThat(cluster.sent(1, Commit.class)).isEmpty();
    }

    @Test
    void onlyThePrimaryProposes() {
        var cluster = new Cluster(3, "", 2);
        Liar backup = cluster.liar(2);

        backup.broadcast(backup.prepare(0, 1, cluster.newBatch()));

        assertThat(cluster.sent(1, Commit.class)).isEmpty();
        assertThat(cluster.positionOf(cluster.request())).isEqualTo(1);
    }

    @Test
    void aCertificateFitsOneProposalAndAProposalOneBatch() {
        var cluster = new Cluster(3, "", 0);
        Liar primary = cluster.liar(0);
        Prepare genuine = primary.prepare(0, 1, cluster.newBatch());
        Batch other = cluster.newBatch();

        primary.broadcast(
                new Prepare(
                        new Proposal(0, 1, other.digest(), genuine.proposal().ui()), other),
                new Prepare(genuine.proposal(), other));
        assertThat(cluster.sent(1, Commit.class)).isEmpty();

        primary.broadcast(genuine);
        assertThat(cluster.positionOf(genuine.batch())).isEqualTo(1);
    }

    @Test
    void aReplicaCountsOnceHoweverOftenItVotes() {
        var cluster = new Cluster(5, "", 3, 4);
        cluster.crash(1, 2);
        cluster.request();
        Proposal proposal = cluster.sent(0, Prepare.class).getFirst().proposal();
        Commit vote = cluster.liar(3).commit(proposal);

        cluster.liar(3).send(0, vote, vote, cluster.liar(3).commit(proposal));
        cluster.liar(4).send(0, vote);
        assertThat(cluster.position(0)).isZero();

        cluster.liar(4).send(0, cluster.liar(4).commit(proposal));
        assertThat(cluster.position(0)).isEqualTo(1);
    }

    @Test
    void aVoteForAnotherBatchDoesNotCount() {
        var cluster = new Cluster(3, "", 2);
        cluster.crash(1);
        cluster.request();
        Proposal proposal = cluster.sent(0, Prepare.class).getFirst().proposal();

        cluster.liar(2).send(0, cluster.liar(2).commit(new Proposal(0, 1, Digest.ZERO, proposal.ui())));

        assertThat(cluster.position(0)).isZero();
    }

    @Test
    void aVoteThatFollowsItsSendersViewChangeDoesNotCount() {
        var cluster = new Cluster(3, "", 2);
        cluster.crash(1);
        cluster.request();
        Liar backup = cluster.liar(2);
        backup.viewChange(1, List.of());

        // The REJOIN lets the receiver skip the VIEW-CHANGE unseen.
        backup.send(
                0,
                backup.certify(Rejoin::new),
                backup.commit(cluster.sent(0, Prepare.class).getFirst().proposal()));

        assertThat(cluster.position(0)).isZero();
    }

    @Test
    void aQuorumThatOnlyOneCorrectReplicaSawReachesTheOthers() {
        var cluster = new Cluster(5, "", 0, 4);
        Prepare prepare = cluster.liar(0).prepare(0, 1, cluster.newBatch());
        cluster.drop(letter -> letter.is(Commit.class) && letter.from() != 4);

        cluster.liar(0).send(1, prepare);
        cluster.liar(4).send(1, cluster.liar(4).commit(prepare.proposal()));
        assertThat(cluster.positions(1, 2, 3)).containsExactly(1L, 0L, 0L);

        cluster.pass(MOMENT.multipliedBy(3));
        assertThat(cluster.positions(1, 2, 3)).containsOnly(1L);
        assertThat(cluster.views(1, 2, 3)).containsOnly(0L);
    }

    @Test
    void aFloodOfCertifiedMessagesIsNotKept() {
        var cluster = new Cluster(3, "", 2);
        cluster.crash(1);
        Liar backup = cluster.liar(2);

        for (int position = 1; position <= 10_000; position++) {
            backup.send(0, backup.prepare(0, position % 100, cluster.newBatch()));
        }
        cluster.pass(Cluster.TIMEOUT);

        assertThat(cluster.metric(0, "keptMessages")).isEqualTo(8192);
        assertThat(cluster.metric(0, "keptBatches")).isZero();
    }

    @Test
    void nonsenseHarmsNobody() {
        var cluster = new Cluster(3, "checkpointPeriod: 1", 2);
        cluster.request(2);
        Liar backup = cluster.liar(2);

        backup.broadcast(
                new Rejoin(Usig.BLANK),
                new Commit(new Proposal(-1, Long.MAX_VALUE, Digest.ZERO, Usig.BLANK), Usig.BLANK),
                new ReqViewChange(7, 1, Bytes.EMPTY),
                new Status(9, 9, 9, List.of(), true, List.of()),
                new Status(9, 9, 9, List.of(Long.MAX_VALUE, -1L, Long.MAX_VALUE), true, List.of()),
                new FetchStream(3, 1),
                new FetchStream(0, Long.MIN_VALUE),
                new FetchViewChange(0, -1),
                new FetchSnapshot(new SnapshotSource.Request(0, 0)),
                new FetchSnapshot(new SnapshotSource.Request(2, -1)),
                new FetchSnapshot(new SnapshotSource.Request(2, Integer.MAX_VALUE)),
                backup.checkpoint(new CheckpointId(-1, -1, Digest.ZERO, -1)),
                backup.prepare(Long.MAX_VALUE, Long.MAX_VALUE, Batch.EMPTY));
        cluster.pass(MOMENT);
        cluster.request();

        assertThat(cluster.positions(0, 1)).containsOnly(3L);
    }
}

package dev.faultline.algorithms.minbft;

import static dev.faultline.algorithms.ScriptedCluster.MOMENT;
import static dev.faultline.algorithms.ScriptedCluster.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.ScriptedCluster.Letter;
import dev.faultline.algorithms.common.CheckpointId;
import dev.faultline.algorithms.common.SnapshotSource.Part;
import dev.faultline.algorithms.minbft.Message.Checkpoint;
import dev.faultline.algorithms.minbft.Message.Commit;
import dev.faultline.algorithms.minbft.Message.FetchSnapshot;
import dev.faultline.algorithms.minbft.Message.Prepare;
import dev.faultline.algorithms.minbft.Message.Proofs;
import dev.faultline.algorithms.minbft.Message.SnapshotPart;
import dev.faultline.algorithms.minbft.Message.Status;
import dev.faultline.algorithms.minbft.Message.StreamPart;
import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import dev.faultline.api.Snapshot;
import dev.faultline.api.TrustedCounter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointTest {
    @Test
    void aStableCheckpointFreesWhatItCovers() {
        var cluster = new Cluster(3, "checkpointPeriod: 4, pipeline: 2");

        cluster.request(41);
        cluster.pass(TIMEOUT);

        assertThat(cluster.metric(1, "stableCheckpoint")).isEqualTo(40);
        assertThat(cluster.metric(1, "keptBatches"))
                .as("a pipeline below it, and one above")
                .isEqualTo(3);
        assertThat(cluster.metric(1, "keptMessages"))
                .as("at most three of each sender")
                .isBetween(6L, 9L);
    }

    @Test
    void proposalsStayWithinTwoPeriodsOfTheStableCheckpoint() {
        var cluster = new Cluster(3, "checkpointPeriod: 4", 2);
        Liar backup = cluster.liar(2);
        cluster.crash(1);

        for (int i = 0; i < 9; i++) {
            cluster.request();
            if (cluster.sent(0, Prepare.class).size() > i) {
                backup.send(
                        0, backup.commit(cluster.sent(0, Prepare.class).get(i).proposal()));
            }
        }
        assertThat(cluster.sent(0, Prepare.class)).hasSize(8);

        backup.send(0, backup.checkpoint(new CheckpointId(0, 4, Digest.ZERO, 0)));
        assertThat(cluster.sent(0, Prepare.class))
                .as("after a vote for another state")
                .hasSize(8);

        backup.send(
                0, backup.checkpoint(cluster.sent(0, Checkpoint.class).getLast().id()));
        assertThat(cluster.sent(0, Prepare.class)).hasSize(9);
    }

    @Test
    void aBackupDoesNotVoteBeyondTheWindow() {
        var cluster = new Cluster(3, "checkpointPeriod: 2", 0);
        cluster.crash(2);

        LongStream.rangeClosed(1, 6)
                .forEach(position -> cluster.liar(0).send(1, cluster.liar(0).prepare(0, position, cluster.newBatch())));

        assertThat(cluster.sent(1, Commit.class)).hasSize(4);
    }

    @Test
    void oneReplicaCannotProveACheckpoint() {
        var cluster = new Cluster(3, "", 2);
        Liar liar = cluster.liar(2);
        var id = new CheckpointId(0, 256, Digest.ZERO, 0);
        var own = liar.checkpoint(id).ui();
        var renamed = new TrustedCounter.Certificate(1, own.counter(), own.mark(), own.tag());

        for (var votes : List.of(
                List.of(own),
                List.of(own, own),
                List.of(own, liar.checkpoint(id).ui()),
                List.of(own, renamed))) {
            var claim = new StableCheckpoint(id, votes);
            liar.send(
                    0,
                    new Proofs(claim, Optional.empty()),
                    new StreamPart(claim, List.of()),
                    new SnapshotPart(new Part<>(claim, 0, Bytes.EMPTY)));
        }
        cluster.pass(TIMEOUT);

        assertThat(cluster.metric(0, "stableCheckpoint")).isZero();
    }

    @Test
    void aLaggardTakesASnapshotAndThenCarriesTheQuorum() {
        var cluster = new Cluster(3, "checkpointPeriod: 4");
        cluster.drop(letter -> letter.involves(2));
        cluster.request(22);

        cluster.heal();
        cluster.pass(TIMEOUT);
        assertThat(cluster.position(2)).isEqualTo(22);
        assertThat(cluster.metric(2, "stateTransfers")).isEqualTo(1);

        cluster.crash(1);
        cluster.request(20);
        assertThat(cluster.positions(0, 2)).containsOnly(42L);
    }

    @Test
    void aSnapshotOfManyPartsSurvivesALossAndNewerCheckpoints() {
        var cluster = new Cluster(3, "checkpointPeriod: 2");
        cluster.drop(letter -> letter.involves(2));
        IntStream.range(0, 4).forEach(_ -> cluster.request(cluster.newBatch(700_000)));

        cluster.drop(letter -> letter.message() instanceof SnapshotPart(var part) && part.offset() > 0);
        cluster.pass(Duration.ofMillis(500));
        cluster.request(6);
        cluster.heal();
        cluster.pass(TIMEOUT.multipliedBy(2));

        assertThat(cluster.position(2)).isEqualTo(10);
        assertThat(Stream.of(0, 1).flatMap(id -> cluster.sent(id, SnapshotPart.class).stream()))
                .hasSize(3)
                .allMatch(sent -> sent.part().proof().position() == 4);
    }

    @Test
    void aSnapshotThatDoesNotMatchItsProofIsRefused() {
        var cluster = new Cluster(3, "checkpointPeriod: 4");
        cluster.drop(letter -> letter.involves(2));
        cluster.request(8);
        cluster.heal();

        cluster.tamper(CheckpointTest::corruptSnapshot);
        cluster.pass(MOMENT);
        assertThat(cluster.sent(2, FetchSnapshot.class)).isNotEmpty();
        assertThat(cluster.position(2)).isZero();

        cluster.tamper(letter -> letter.from() == 0 ? corruptSnapshot(letter) : letter);
        cluster.pass(MOMENT);
        assertThat(cluster.position(2)).isEqualTo(8);
    }

    @Test
    void aLaggardTurnsAwayFromAPeerThatBoastsAndSendsNothing() {
        var cluster = new Cluster(5, "checkpointPeriod: 4", 4);
        cluster.drop(letter -> letter.involves(3));
        cluster.request(8);

        // Replica 3 learns of the checkpoint, but only the liar seems to have its state.
        cluster.heal();
        cluster.tamper(letter -> letter.from() != 4 && letter.message() instanceof Status s
                ? new Letter(letter.from(), letter.to(), new Status(0, s.stable(), 0, s.received(), true, List.of()))
                : letter);
        cluster.liar(4).send(3, cluster.liar(4).status(8));
        cluster.pass(Duration.ofMillis(450));
        assertThat(cluster.sent(3, FetchSnapshot.class)).isNotEmpty();
        assertThat(cluster.position(3)).isZero();

        cluster.tamper(letter -> letter);
        cluster.pass(TIMEOUT.multipliedBy(4));
        assertThat(cluster.position(3)).isEqualTo(8);
    }

    @ParameterizedTest
    @CsvSource({"0, 3", "1, 2"})
    void aSnapshotFromALaterViewIsNotContinuedWithTheVotesOfAnEarlier(long snapshotView, long reached) {
        var cluster = new Cluster(3, "checkpointPeriod: 2", 0, 1);
        Liar primary = cluster.liar(0);
        Liar backup = cluster.liar(1);
        Prepare beyondAGap = primary.prepare(0, 3, cluster.newBatch());
        primary.send(2, beyondAGap);
        backup.send(2, backup.commit(beyondAGap.proposal()));
        Snapshot snapshot = backup.execute(cluster.newBatch(), cluster.newBatch());
        var id = new CheckpointId(
                snapshotView, 2, backup.digest(snapshot), snapshot.state().length());
        var stable = new StableCheckpoint(
                id, List.of(primary.checkpoint(id).ui(), backup.checkpoint(id).ui()));

        backup.send(2, new Proofs(stable, Optional.empty()), backup.status(2));
        cluster.pass(Duration.ofMillis(200));
        backup.send(2, new SnapshotPart(new Part<>(stable, 0, snapshot.state())));

        assertThat(cluster.position(2)).isEqualTo(reached);
    }

    private static Letter corruptSnapshot(Letter letter) {
        if (!(letter.message() instanceof SnapshotPart(var part))) {
            return letter;
        }
        byte[] bytes = part.bytes().toArray();
        bytes[bytes.length - 1] ^= 1;
        return new Letter(
                letter.from(),
                letter.to(),
                new SnapshotPart(new Part<>(part.proof(), part.offset(), Bytes.wrap(bytes))));
    }
}

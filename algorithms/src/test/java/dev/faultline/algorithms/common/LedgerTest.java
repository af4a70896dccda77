package dev.faultline.algorithms.common;

import static dev.faultline.algorithms.ScriptedCluster.MOMENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.Improvised;
import dev.faultline.algorithms.ScriptedCluster;
import dev.faultline.algorithms.ScriptedCluster.Letter;
import dev.faultline.algorithms.common.LedgerMessage.Entry;
import dev.faultline.algorithms.common.LedgerMessage.Landmark;
import dev.faultline.algorithms.common.LedgerMessage.SnapshotPart;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Bytes;
import dev.faultline.api.FaultModel;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three ledgers, f = 1, to which the test itself appends. A checkpoint is due every four entries. */
class LedgerTest {
    private record Cursor(long round) {}

    private sealed interface Message {}

    private record Sync(LedgerMessage<Cursor> body) implements Message {}

    private final class Host implements AtomicBroadcast<Message> {
        final BroadcastContext<Message> context;
        final Ledger<Cursor> ledger;
        int jumps;

        Host(BroadcastContext<Message> context) {
            this.context = context;
            ledger = new Ledger<>(context, Settings.of(context), 2, new Cursor(0), Sync::new);
            hosts[context.self()] = this;
        }

        @Override
        public void onStart() {
            ledger.start();
        }

        @Override
        public void onMessage(int from, Message message) {
            jumps += ledger.onMessage(from, ((Sync) message).body()) ? 1 : 0;
        }

        @Override
        public void onRequests() {}
    }

    private final Host[] hosts = new Host[3];
    private final ScriptedCluster cluster = new ScriptedCluster(
            new Improvised<>(FaultModel.HYBRID, Message.class, List.of(Settings.CHECKPOINT_PERIOD), Host::new),
            3,
            "checkpointPeriod: 4");
    private long round;

    LedgerTest() {
        cluster.startAll();
    }

    private Ledger<Cursor> ledger(int id) {
        return hosts[id].ledger;
    }

    private void append(List<Batch> batches, int... ids) {
        round += 10;
        IntStream.of(ids).forEach(id -> ledger(id).append(new Cursor(round), batches));
        cluster.settle();
    }

    private void decide(int entries, int... ids) {
        IntStream.range(0, entries).forEach(_ -> append(List.of(cluster.newBatch()), ids));
    }

    private void decideWithout2(int entries) {
        cluster.crash(2);
        cluster.pass(MOMENT);
        decide(entries, 0, 1);
        cluster.pass(MOMENT);
        cluster.start(2);
    }

    private static LedgerMessage<Cursor> body(Letter letter) {
        return ((Sync) letter.message()).body();
    }

    private void lie(int liar, UnaryOperator<LedgerMessage<Cursor>> change) {
        cluster.tamper(letter ->
                letter.from() == liar ? new Letter(liar, letter.to(), new Sync(change.apply(body(letter)))) : letter);
    }

    @Test
    void aRestartReturnsToTheLastEntry() {
        decide(6, 0, 1, 2);
        append(List.of(cluster.newBatch(), Batch.EMPTY, cluster.newBatch()), 0, 1, 2);
        cluster.crash(0, 1, 2);
        cluster.start(0);

        assertThat(ledger(0).cursor()).isEqualTo(new Cursor(70));
        assertThat(ledger(0).stableCursor()).isEqualTo(new Cursor(40));
        assertThat(cluster.position(0)).isEqualTo(8);
    }

    @Test
    void emptyEntriesAreCheckpointedAndTrimmedToo() {
        cluster.crash(2);
        cluster.pass(MOMENT);
        IntStream.range(0, 9).forEach(_ -> append(List.of(Batch.EMPTY), 0, 1));
        cluster.pass(MOMENT);
        cluster.start(2);
        cluster.pass(MOMENT.multipliedBy(2));

        assertThat(ledger(2).cursor()).isEqualTo(new Cursor(90));
        assertThat(cluster.metric(2, "stateTransfers")).isOne();
        assertThat(cluster.positions(0, 1, 2)).containsOnly(0L);
    }

    @Test
    void aLaggardThatIsHeardGetsEntriesAndNoSnapshot() {
        decide(10, 0, 1);
        cluster.pass(Duration.ofSeconds(1));

        assertThat(ledger(2).cursor()).isEqualTo(new Cursor(100));
        assertThat(hosts[2].jumps).isOne();
        assertThat(cluster.metric(2, "fetchedEntries")).isEqualTo(10);
        assertThat(cluster.metric(2, "stateTransfers")).isZero();
    }

    @Test
    void onePeerBringsALaggardToTheStableCheckpointAndNoFurther() {
        decideWithout2(10);
        cluster.crash(1);
        cluster.pass(Duration.ofSeconds(5));

        assertThat(ledger(2).cursor()).isEqualTo(ledger(0).stableCursor()).isEqualTo(new Cursor(80));
        assertThat(cluster.position(2)).isEqualTo(8);
    }

    @Test
    void oneSnapshotIsEnoughUnderLoadHoweverLongItTakes() {
        append(
                List.of(
                        cluster.newBatch(300_000),
                        cluster.newBatch(300_000),
                        cluster.newBatch(300_000),
                        cluster.newBatch(300_000)),
                0,
                1,
                2);
        decideWithout2(8);
        long[] lost = {0};
        cluster.drop(letter -> body(letter) instanceof SnapshotPart<Cursor> answer
                && answer.part().offset() > 0
                && lost[0]++ == 0);
        for (int step = 0; step < 30; step++) {
            decide(2, 0, 1);
            cluster.pass(Duration.ofMillis(100));
        }
        cluster.pass(MOMENT);

        assertThat(lost[0]).isEqualTo(2);
        assertThat(ledger(2).cursor()).isEqualTo(ledger(0).cursor());
        assertThat(cluster.metric(2, "stateTransfers")).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aPeerThatOffersASnapshotAndNeverSendsItHasOneTurn(int deaf) {
        cluster.drop(letter -> letter.to() == deaf && body(letter) instanceof LedgerMessage.FetchSnapshot);
        for (int transfer = 0; transfer < 16; transfer++) {
            decideWithout2(8);
            // A turn is three requests, with waits of 0.4, 0.8 and 1.6 s.
            cluster.pass(Duration.ofSeconds(4));
            assertThat(ledger(2).cursor()).isEqualTo(ledger(0).cursor());
        }
    }

    @Test
    void anEntryNeedsTheWordOfACorrectReplica() {
        var forged = new Entry<>(new Cursor(10), List.of(cluster.newBatch()));
        lie(1, message -> switch (message) {
            case LedgerMessage.Entries<Cursor> _, LedgerMessage.Digests<Cursor> _ ->
                new LedgerMessage.Entries<>(1, List.of(forged));
            default -> message;
        });
        decide(1, 0, 1);
        cluster.pass(Duration.ofSeconds(10));
        assertThat(ledger(2).height()).isZero();

        cluster.tamper(letter -> letter);
        cluster.pass(Duration.ofSeconds(5));
        assertThat(ledger(2).height()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cursor", "state", "proof"})
    void aForgedSnapshotIsRefused(String forged) {
        decideWithout2(4);
        cluster.drop(letter -> letter.from() == 0);
        lie(
                1,
                message -> message instanceof SnapshotPart<Cursor> answer
                        ? new SnapshotPart<>(forge(answer.part(), forged))
                        : message);
        cluster.pass(Duration.ofSeconds(5));
        assertThat(ledger(2).height()).isZero();

        cluster.heal();
        cluster.pass(Duration.ofSeconds(60));
        assertThat(ledger(2).cursor()).isEqualTo(new Cursor(40));
    }

    private static SnapshotSource.Part<Landmark<Cursor>> forge(
            SnapshotSource.Part<Landmark<Cursor>> part, String forged) {
        QuorumCertificate<Checkpoint> proof = part.proof().proof();
        var landmark = new Landmark<>(
                forged.equals("proof")
                        ? new QuorumCertificate<>(
                                proof.statement(), proof.signatures().subList(0, 1))
                        : proof,
                forged.equals("cursor") ? new Cursor(41) : part.proof().cursor());
        return new SnapshotSource.Part<>(
                landmark,
                0,
                forged.equals("state") ? Bytes.wrap(new byte[part.bytes().length()]) : part.bytes());
    }

    @Test
    void lostVotesAreRepeatedUntilTheCheckpointIsStable() {
        cluster.drop(letter -> body(letter) instanceof LedgerMessage.Vote);
        decide(4, 0, 1, 2);
        cluster.pass(MOMENT);
        assertThat(ledger(0).stableHeight()).isZero();

        cluster.heal();
        cluster.pass(MOMENT);
        assertThat(ledger(0).stableHeight()).isEqualTo(4);
    }

    @Test
    void aCertificateNeedsDistinctSignersOfItsOwnStatement() {
        var notary = new Notary(hosts[0].context);
        var statement = new Cursor(1);
        Signature own = notary.sign(statement);
        Signature other = new Notary(hosts[1].context).sign(statement);

        assertThat(notary.verify(new QuorumCertificate<>(statement, List.of(own, other)), 2))
                .isTrue();
        assertThat(notary.verify(new QuorumCertificate<>(new Cursor(2), List.of(own, other)), 2))
                .isFalse();
        assertThat(List.of(
                        List.of(own),
                        List.of(own, own),
                        List.of(own, new Signature(2, other.bytes())),
                        List.of(own, new Signature(-1, other.bytes()))))
                .noneMatch(signatures -> notary.verify(new QuorumCertificate<>(statement, signatures), 2));
    }

    @Test
    void byzantineQuorumsShareACorrectReplicaAndNeedNoFaultyOne() {
        for (int n = 1; n <= 128; n++) {
            for (int f = 0; 3 * f < n; f++) {
                int quorum = new Quorums(n, f).byzantine();
                assertThat(2 * quorum - n).isBetween(f + 1, f + 2);
                assertThat(quorum).isLessThanOrEqualTo(n - f);
            }
        }
    }
}

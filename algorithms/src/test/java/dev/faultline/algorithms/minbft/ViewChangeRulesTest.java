package dev.faultline.algorithms.minbft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.common.CheckpointId;
import dev.faultline.algorithms.minbft.Certified.Departure;
import dev.faultline.algorithms.minbft.Certified.Proposal;
import dev.faultline.algorithms.minbft.Message.Rejoin;
import dev.faultline.algorithms.minbft.Message.ViewChange;
import dev.faultline.api.Digest;
import dev.faultline.api.TrustedCounter.Certificate;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All three replicas are in the test's hands, so it can build any history. */
class ViewChangeRulesTest {
    private final Cluster cluster = new Cluster(3, "", 0, 1, 2);
    private final Liar zero = cluster.liar(0);
    private final Liar one = cluster.liar(1);
    private final Liar two = cluster.liar(2);

    private Proposal propose(Liar primary, long view, long position) {
        return primary.prepare(view, position, cluster.newBatch()).proposal();
    }

    /** Replica 0 proposes so many batches in view 0, and replica 2 votes for them. */
    private List<Proposal> commit(int count) {
        return LongStream.rangeClosed(1, count)
                .mapToObj(position -> two.commit(propose(zero, 0, position)).proposal())
                .toList();
    }

    private StableCheckpoint checkpoint(long view, long position) {
        var id = new CheckpointId(view, position, Digest.ZERO, 0);
        return new StableCheckpoint(
                id, List.of(one.checkpoint(id).ui(), two.checkpoint(id).ui()));
    }

    private InstalledView install(long view, Proposal... proposals) {
        var start = new Start(view, StableCheckpoint.GENESIS, List.of(proposals));
        return new InstalledView(
                start, List.of(one.vote(start).ui(), two.vote(start).ui()));
    }

    private static ViewChange showAll(Liar sender, long view, StableCheckpoint checkpoint, InstalledView installed) {
        return sender.viewChange(view, new Evidence(checkpoint, installed, sender.log()));
    }

    private boolean isValid(ViewChange message) {
        return zero.rules().check(message).isPresent();
    }

    private Start startOf(ViewChange... majority) {
        return ViewChangeRules.startOf(
                majority[0].departure().view(),
                Stream.of(majority)
                        .map(message -> zero.rules().check(message).orElseThrow())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"0 1 2, true", "0 1, false", "0 2, false", "1 2, false", "1 0 2, false", "0 0 2, false", "'', false"})
    void aLogMustBeWholeAndInOrder(String shown, boolean valid) {
        commit(3);
        List<Certified> log = shown.chars()
                .filter(Character::isDigit)
                .mapToObj(digit -> two.log().get(digit - '0'))
                .toList();

        assertThat(isValid(two.viewChange(1, log))).isEqualTo(valid);
    }

    @Test
    void aLogHoldsOnlyWhatItsSenderCertified() {
        Proposal proposal = commit(1).getFirst();
        one.commit(proposal);

        assertThat(isValid(two.viewChange(
                        1, List.of(new Rejoin(two.log().getFirst().ui())))))
                .isFalse();
        assertThat(isValid(one.viewChange(1, List.of(proposal)))).isFalse();
    }

    @Test
    void aViewChangeNeedsItsOwnCertificate() {
        ViewChange genuine = two.viewChange(1, List.of());
        var ui = genuine.departure().ui();
        var renamed = new Departure(1, genuine.departure().evidence(), new Certificate(1, 1, ui.mark(), ui.tag()));

        assertThat(isValid(new ViewChange(renamed, genuine.evidence(), List.of())))
                .isFalse();
    }

    @Test
    void theCertificateCoversTheEvidence() {
        commit(1);
        StableCheckpoint stable = checkpoint(0, 1);
        ViewChange genuine = two.viewChange(1, two.log());

        assertThat(isValid(new ViewChange(
                        genuine.departure(),
                        new Evidence(
                                stable, InstalledView.FIRST, genuine.evidence().log()),
                        List.of())))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"0, true", "1, true", "2, false", "3, false"})
    void aLateCheckpointMessageDoesNotHideTheVotesBeforeIt(int firstShown, boolean valid) {
        commit(3);
        StableCheckpoint stable = checkpoint(0, 2);

        var evidence = new Evidence(stable, InstalledView.FIRST, two.log().subList(firstShown, 4));

        assertThat(isValid(two.viewChange(1, evidence))).isEqualTo(valid);
    }

    @Test
    void anEarlierViewChangeDoesNotHideTheVotesBeforeIt() {
        commit(3);
        StableCheckpoint stable = checkpoint(0, 2);
        ViewChange earlier = showAll(two, 1, stable, InstalledView.FIRST);

        assertThat(isValid(two.viewChange(2, new Evidence(stable, InstalledView.FIRST, List.of(earlier.departure())))))
                .isFalse();
    }

    @Test
    void aViewChangeThatFollowsALaterViewIsVoid() {
        two.viewChange(2, List.of());

        assertThat(isValid(two.viewChange(1, two.log()))).isFalse();
    }

    @Test
    void proofsNeedAMajority() {
        StableCheckpoint stable = checkpoint(0, 2);
        InstalledView installed = install(1);

        assertThat(isValid(showAll(two, 2, stable, installed))).isTrue();
        assertThat(isValid(showAll(
                        two, 2, new StableCheckpoint(stable.id(), stable.votes().subList(0, 1)), installed)))
                .isFalse();
        assertThat(isValid(showAll(
                        two,
                        2,
                        stable,
                        new InstalledView(installed.start(), installed.votes().subList(0, 1)))))
                .isFalse();
    }

    @Test
    void aVoteNeedsTheProofOfItsView() {
        install(1);
        two.commit(propose(one, 1, 1));

        assertThat(isValid(two.viewChange(2, two.log()))).isFalse();
    }

    @Test
    void theStartTakesProposalsFromInsideCommits() {
        List<Proposal> committed = commit(2);

        assertThat(startOf(one.viewChange(1, List.of()), two.viewChange(1, two.log()))
                        .proposals())
                .isEqualTo(committed);
    }

    @Test
    void theStartEndsAtTheFirstGap() {
        Proposal first = propose(zero, 0, 1);
        propose(zero, 0, 3);

        assertThat(startOf(zero.viewChange(1, zero.log()), one.viewChange(1, List.of()))
                        .proposals())
                .containsExactly(first);
    }

    @Test
    void theStartBeginsAtTheHighestCheckpoint() {
        List<Proposal> committed = commit(3);
        StableCheckpoint stable = checkpoint(0, 2);

        assertThat(startOf(zero.viewChange(1, zero.log()), showAll(one, 1, stable, InstalledView.FIRST)))
                .isEqualTo(new Start(1, stable, committed.subList(2, 3)));
    }

    @Test
    void ofTwoProposalsForAPositionTheStartTakesTheFirst() {
        Proposal first = commit(1).getFirst();
        one.commit(propose(zero, 0, 1));
        ViewChange ofOne = one.viewChange(1, one.log());
        ViewChange ofTwo = two.viewChange(1, two.log());

        assertThat(startOf(ofOne, ofTwo).proposals()).containsExactly(first);
        assertThat(startOf(ofTwo, ofOne).proposals()).containsExactly(first);
    }

    @Test
    void aCommitCannotSmuggleAProposalIn() {
        one.commit(new Proposal(0, 1, Digest.ZERO, propose(zero, 0, 1).ui()));
        propose(two, 0, 1);

        assertThat(startOf(one.viewChange(1, one.log()), two.viewChange(1, two.log()))
                        .proposals())
                .isEmpty();
    }

    @Test
    void aLaterViewOverridesAnEarlierWhateverTheCounters() {
        Proposal kept = propose(zero, 0, 1);
        propose(zero, 0, 2);
        propose(zero, 0, 3);
        InstalledView installed = install(1, kept);
        one.certify(Rejoin::new);
        Proposal later = two.commit(propose(one, 1, 2)).proposal();

        Start start = startOf(zero.viewChange(2, zero.log()), showAll(two, 2, StableCheckpoint.GENESIS, installed));

        assertThat(start.proposals()).containsExactly(kept, later);
    }
}

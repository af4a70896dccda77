package dev.faultline.algorithms.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.Subject;
import dev.faultline.algorithms.raft.Message.Accepted;
import dev.faultline.algorithms.raft.Message.AppendEntries;
import dev.faultline.algorithms.raft.Message.Entry;
import dev.faultline.algorithms.raft.Message.EntryId;
import dev.faultline.algorithms.raft.Message.FetchSnapshot;
import dev.faultline.algorithms.raft.Message.InstallSnapshot;
import dev.faultline.algorithms.raft.Message.Outdated;
import dev.faultline.algorithms.raft.Message.PreVote;
import dev.faultline.algorithms.raft.Message.PreVoteReply;
import dev.faultline.algorithms.raft.Message.Rejected;
import dev.faultline.algorithms.raft.Message.RequestVote;
import dev.faultline.algorithms.raft.Message.VoteReply;
import dev.faultline.api.Batch;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules that random faults rarely put to the test, one by one. */
class RulesTest {
    private static final EntryId START = new EntryId(0, 0);

    private final Subject<Message> raft = new Subject<>(new RaftProvider(), 3, "checkpointPeriod: 4");

    private static AppendEntries append(long term, EntryId previous, long leaderCommit, long... entryTerms) {
        List<Entry> entries = LongStream.of(entryTerms)
                .mapToObj(of -> new Entry(of, Batch.EMPTY))
                .toList();
        return new AppendEntries(term, previous, entries, leaderCommit, 0);
    }

    private static void elect(Subject<Message> subject, long term) {
        subject.pass(2000);
        subject.hear(2, new PreVoteReply(term - 1, true));
        assertThat(subject.hear(2, new VoteReply(term, true)))
                .hasOnlyElementsOfType(AppendEntries.class)
                .hasSize(2);
    }

    @Test
    void votesOnceInATermEvenAcrossARestart() {
        assertThat(raft.hear(0, new RequestVote(1, START))).containsExactly(new VoteReply(1, true));
        raft.restart();

        assertThat(raft.hear(2, new RequestVote(1, START))).containsExactly(new VoteReply(1, false));
        assertThat(raft.hear(0, new RequestVote(1, START))).containsExactly(new VoteReply(1, true));
        assertThat(raft.hear(2, new RequestVote(2, START))).containsExactly(new VoteReply(2, true));
    }

    @ParameterizedTest
    @CsvSource({"1, 9, false", "2, 1, false", "2, 2, true", "3, 1, true"})
    void votesOnlyForALogAtLeastAsCurrentAsItsOwn(long lastTerm, long lastIndex, boolean granted) {
        raft.hear(0, append(2, START, 0, 1, 2));
        raft.pass(1000);
        var last = new EntryId(lastTerm, lastIndex);

        assertThat(raft.hear(2, new PreVote(3, last))).containsExactly(new PreVoteReply(3, granted));
        assertThat(raft.hear(2, new RequestVote(4, last))).containsExactly(new VoteReply(4, granted));
    }

    @Test
    void grantsNoPreVoteWhileItHearsALeaderAndPromisesNothingByOne() {
        raft.hear(0, append(1, START, 0));
        raft.pass(999);
        assertThat(raft.hear(2, new PreVote(1, START))).containsExactly(new PreVoteReply(1, false));

        raft.pass(1);
        assertThat(raft.hear(2, new PreVote(1, START))).containsExactly(new PreVoteReply(1, true));
        assertThat(raft.hear(0, new RequestVote(2, START))).containsExactly(new VoteReply(2, true));
    }

    @Test
    void aCandidateThatCannotWinDoesNotPutOffItsElection() {
        raft.hear(0, append(1, START, 0, 1));
        raft.pass(999);
        raft.hear(2, new RequestVote(2, START));

        assertThat(raft.pass(1001)).contains(new PreVote(2, new EntryId(1, 1)));
    }

    @Test
    void countsNeitherAPreVoteNorAnEarlierTermsVoteAsAVote() {
        raft.hear(0, append(1, START, 0));
        raft.pass(2000);
        assertThat(raft.hear(2, new PreVoteReply(1, true))).contains(new RequestVote(2, START));

        assertThat(raft.hear(0, new PreVoteReply(2, true))).isEmpty();
        assertThat(raft.hear(0, new VoteReply(1, true))).containsExactly(new Outdated(2));
        assertThat(raft.hear(0, new VoteReply(2, true))).hasAtLeastOneElementOfType(AppendEntries.class);
    }

    /** The paper's Figure 8. */
    @Test
    void commitsAnEarlierTermsEntryOnlyBehindOneOfItsOwn() {
        raft.hear(0, append(1, START, 0, 1));
        elect(raft, 2);

        raft.hear(2, new Accepted(2, 1));
        raft.hear(0, new Accepted(1, 2));
        assertThat(raft.delivered()).isZero();

        raft.hear(2, new Accepted(2, 2));
        assertThat(raft.delivered()).isEqualTo(2);
    }

    @Test
    void truncatesOnlyAtAConflict() {
        raft.hear(0, append(1, START, 0, 1, 1, 1));
        raft.hear(0, append(1, START, 0, 1));
        assertThat(raft.hear(0, append(1, new EntryId(1, 3), 0))).containsExactly(new Accepted(1, 3));

        raft.hear(2, append(2, START, 0, 1, 2));
        assertThat(raft.hear(2, append(2, new EntryId(1, 3), 0))).containsExactly(new Rejected(2, 0, 3));
    }

    @Test
    void commitsNoFurtherThanTheMessageCovers() {
        raft.hear(0, append(1, START, 0, 1, 1, 1));

        assertThat(raft.hear(2, append(2, new EntryId(1, 1), 3))).containsExactly(new Accepted(2, 1));
        assertThat(raft.delivered()).isOne();
    }

    @Test
    void skipsAWholeConflictingTermAndRefusesAStaleLeader() {
        raft.hear(0, append(2, START, 0, 1, 2, 2, 2));

        assertThat(raft.hear(2, append(3, new EntryId(3, 4), 0))).containsExactly(new Rejected(3, 0, 2));
        assertThat(raft.hear(0, append(2, new EntryId(2, 4), 4))).containsExactly(new Outdated(3));
        assertThat(raft.delivered()).isZero();
    }

    @Test
    void goesBackOnceForAllTheRejectionsOfOneLoss() {
        raft.hear(0, append(1, START, 0, 1));
        elect(raft, 2);

        assertThat(raft.hear(2, new Rejected(2, 0, 1)))
                .containsExactly(
                        new AppendEntries(2, START, append(2, START, 0, 1, 2).entries(), 0, 1));
        assertThat(raft.hear(2, new Rejected(2, 0, 1))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, true", "2, false"})
    void aSnapshotKeepsTheEntriesBehindItOnlyIfTheLogLedUpToIt(long snapshotTerm, boolean kept) {
        Subject<Message> donor = new Subject<>(new RaftProvider(), 3, "checkpointPeriod: 4");
        donor.hear(0, append(2, START, 4, 1, 1, 1, snapshotTerm));
        raft.hear(0, append(1, START, 0, 1, 1, 1, 1, 1));
        Message fetch = raft.hear(2, new InstallSnapshot(2, new EntryId(2, 9))).getFirst();
        assertThat(fetch).isInstanceOf(FetchSnapshot.class);

        raft.hear(2, donor.hear(0, fetch).getFirst());
        raft.restart();

        assertThat(raft.pass(2000)).contains(new PreVote(2, kept ? new EntryId(1, 5) : new EntryId(2, 4)));
    }
}

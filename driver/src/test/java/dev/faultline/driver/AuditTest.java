package dev.faultline.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.api.Bytes;
import dev.faultline.core.Fingerprint;
import dev.faultline.core.Report;
import dev.faultline.model.status.Summary.Check;
import dev.faultline.results.RunEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditTest {
    private static final Bytes ASKED = Bytes.wrap(new byte[] {1});
    private static final Bytes ANSWERED = Bytes.wrap(new byte[] {2});

    private final List<Check> failed = new ArrayList<>();
    private final Audit audit = new Audit(2, 2, event -> failed.add(((RunEvent.Breach) event).check()));

    @BeforeEach
    void sendThreeBundles() {
        LongStream.of(0, 1, 2).forEach(sequence -> audit.sent(new BundleId(0, sequence), Fingerprint.of(ASKED)));
    }

    private void deliver(int replica, long position, long sequence, Bytes requests) {
        var bundle = new Report.Executed(0, sequence, Fingerprint.of(requests), Fingerprint.of(ANSWERED));
        audit.take(replica, new Report.Delivered(position, 0, List.of(bundle), 1, position));
    }

    @Test
    void reportsInAnyOrderAndReplaysAreNoBreachAndNeitherIsAnUnconfirmedBundle() {
        audit.accepted(new BundleId(0, 0), Fingerprint.of(ANSWERED));
        deliver(1, 2, 0, ASKED);
        deliver(0, 1, 1, ASKED);
        deliver(0, 2, 0, ASKED);
        deliver(0, 1, 1, ASKED);
        audit.accepted(new BundleId(0, 1), Fingerprint.of(ANSWERED));
        audit.close();

        assertThat(failed).isEmpty();
    }

    @Test
    void aBundleThatWasAlteredIsInvented() {
        deliver(0, 1, 0, ANSWERED);

        assertThat(failed).containsExactly(Check.INVENTED);
    }

    @Test
    void clientsMustAcceptWhatTheLogGave() {
        deliver(0, 1, 0, ASKED);
        audit.accepted(new BundleId(0, 0), Fingerprint.of(ASKED));

        assertThat(failed).containsExactly(Check.ANSWERS);
    }

    @Test
    void aConfirmedBundleThatOnlyALiarExecutedIsLost() {
        audit.record(new RunEvent.Distrusted(0, 2, "wiped"));
        deliver(2, 1, 0, ASKED);
        audit.accepted(new BundleId(0, 0), Fingerprint.of(ANSWERED));
        audit.close();

        assertThat(failed).containsExactly(Check.LOST);
    }

    @Test
    void withAWholeQuorumDistrustedLateEvidenceIsNoRepetition() {
        IntStream.of(1, 2).forEach(replica -> audit.record(new RunEvent.Distrusted(0, replica, "wiped")));
        audit.accepted(new BundleId(0, 0), Fingerprint.of(ANSWERED));
        deliver(0, 1, 0, ASKED);
        audit.close();

        assertThat(failed).isEmpty();
    }

    @Test
    void aWrongReplyOfAWholeQuorumOfLiarsShowsWhenTrustedEvidenceComes() {
        IntStream.of(1, 2).forEach(replica -> audit.record(new RunEvent.Distrusted(0, replica, "it lies")));
        audit.accepted(new BundleId(0, 0), Fingerprint.of(ASKED));
        deliver(0, 1, 0, ASKED);

        assertThat(failed).containsExactly(Check.ANSWERS);
    }

    @Test
    void missingEvidenceProvesNoLoss() {
        audit.accepted(new BundleId(0, 0), Fingerprint.of(ANSWERED));
        audit.record(new RunEvent.EvidenceLost(0, 1, "unreachable"));
        audit.close();

        assertThat(failed).isEmpty();
    }

    private void deliverOfGenerator(int generator) {
        var bundle = new Report.Executed(generator, 0, Fingerprint.of(ASKED), Fingerprint.of(ANSWERED));
        audit.take(0, new Report.Delivered(1, 0, List.of(bundle), 1, 1));
    }

    @Test
    void aReplicaMayReportABundleBeforeItsGeneratorDoes() {
        deliverOfGenerator(1);
        audit.sent(new BundleId(1, 0), Fingerprint.of(ASKED));
        audit.accepted(new BundleId(1, 0), Fingerprint.of(ANSWERED));
        audit.close();

        assertThat(failed).isEmpty();
    }

    @Test
    void aBundleThatItsGeneratorLaterGivesOtherwiseIsInvented() {
        deliverOfGenerator(1);
        audit.sent(new BundleId(1, 0), Fingerprint.of(ANSWERED));

        assertThat(failed).containsExactly(Check.INVENTED);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1, 2})
    void aBundleThatNoGeneratorOwnsToIsInvented(int generator) {
        deliverOfGenerator(generator);
        audit.close();

        assertThat(failed).containsExactly(Check.INVENTED);
    }

    @Test
    void aLostGeneratorsBundleProvesNoInvention() {
        deliverOfGenerator(1);
        audit.record(new RunEvent.GeneratorLost(1));
        audit.close();

        assertThat(failed).isEmpty();
    }
}

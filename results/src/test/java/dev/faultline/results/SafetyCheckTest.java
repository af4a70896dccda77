package dev.faultline.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.model.status.Summary;
import dev.faultline.model.status.Summary.Check;
import dev.faultline.results.RunEvent.Delivered;
import dev.faultline.results.RunEvent.StateHashed;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SafetyCheckTest {
    @TempDir
    Path dir;

    private final Script script = new Script();

    private void agree(int replica, long from, long to) {
        for (long position = from; position <= to; position++) {
            script.add(
                    new Delivered(replica, position, 1, position, position),
                    new StateHashed(replica, position, position));
        }
    }

    /** Checks as the events come, as simulations do, and from the database, and requires the same of both. */
    private SafetyCheck.Verdict verdict() {
        var check = new SafetyCheck();
        script.events.forEach(check::record);
        Summary summary = script.finish(dir);
        assertThat(summary.safety()).isEqualTo(check.verdict().safety());
        assertThat(summary.safetyDetail()).isEqualTo(check.verdict().detail());
        assertThat(summary.exitStatus())
                .isEqualTo(
                        switch (summary.safety()) {
                            case HELD -> 0;
                            case VIOLATED -> 1;
                            case UNKNOWN -> 3;
                        });
        return check.verdict();
    }

    @Test
    void laggingSkippingAndStartingOverAreNoViolation() {
        agree(0, 1, 5000);
        agree(1, 1, 10);
        agree(1, 4000, 4500);
        agree(2, 1, 3000);
        agree(2, 1, 20);
        script.end(1, 1);

        assertThat(verdict()).isEqualTo(new SafetyCheck.Held());
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0, 7, 7, ORDER",
        "1, 0, 0, 0, ORDER",
        "1, 7, 0, 7, REPLIES",
        "2, 7, 7, 7, REPLIES",
        "1, 7, 7, 0, STATE"
    })
    void namesTheLowestPositionThatDiffersAndItsCause(
            int executed, long batch, long replies, long state, Check differs) {
        agree(0, 1, 20);
        agree(2, 1, 20);
        script.add(
                new Delivered(1, 15, 1, -1, -1),
                new StateHashed(1, 7, state),
                new Delivered(1, 7, executed, batch, replies));
        script.add(new Delivered(1, 9, 1, -1, -1)).end(1, 1);

        assertThat(verdict()).isEqualTo(new SafetyCheck.Violated(7, differs, List.of(List.of(0, 2), List.of(1))));
        assertThat(Results.finish(dir).violation()).isEqualTo(new Summary.Violation(7L, differs, List.of(0, 1, 2)));
    }

    @Test
    void aReplicaThatForgotAPositionContradictsItself() {
        agree(0, 1, 5000);
        script.add(new Delivered(0, 3, 1, 99, 3)).end(1, 1);

        assertThat(verdict().detail())
                .isEqualTo("At position 3, replicas delivered different requests: [0] against [0].");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDistrustedReplicaIsLeftOutOnlyFromThenOn(boolean liesBefore) {
        var lie = new Delivered(1, 2, 1, 99, 99);
        var distrusted = new RunEvent.Distrusted(0, 1, "wiped");
        agree(0, 1, 3);
        script.add(
                        liesBefore ? lie : distrusted,
                        liesBefore ? distrusted : lie,
                        new RunEvent.EvidenceLost(0, 1, "gone"))
                .end(1, 1);

        assertThat(verdict().safety()).isEqualTo(liesBefore ? Summary.Safety.VIOLATED : Summary.Safety.HELD);
    }

    @Test
    void missingEvidenceLeavesItUnknown() {
        agree(0, 1, 3);
        script.add(new RunEvent.EvidenceLost(0, 2, "its pod vanished")).end(1, 1);

        assertThat(verdict())
                .isEqualTo(new SafetyCheck.Unknown("Evidence of replica 2 may be missing: its pod vanished"));
    }

    @Test
    void aConfirmedRequestThatNoReplicaDeliveredLeavesItUnknown() {
        RunEvent.Offered offered = script.request(1, 2).offer(3);
        script.add(new RunEvent.Confirmed(offered.firstRequest(), offered.intendedNs(), 4 * Script.MS))
                .end(5, 5);

        assertThat(verdict().detail()).contains("2 requests confirmed", "covers only 1");
    }

    @Test
    void onceEveryReplicaIsLeftOutItIsUnknown() {
        agree(0, 1, 1);
        IntStream.range(0, 3).forEach(replica -> script.add(new RunEvent.Distrusted(0, replica, "wiped")));
        script.steady(0, 100).end(200, 200);

        assertThat(verdict().safety()).isEqualTo(Summary.Safety.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRecordingThatBreaksOffCanShowAViolationButNeverThatSafetyHeld(boolean differs) {
        agree(0, 1, 3);
        script.add(new StateHashed(1, 2, differs ? 0 : 2));

        assertThat(verdict().safety()).isEqualTo(differs ? Summary.Safety.VIOLATED : Summary.Safety.UNKNOWN);
    }
}

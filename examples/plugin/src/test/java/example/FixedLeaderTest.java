package example;

import dev.faultline.testkit.FaultKind;
import dev.faultline.testkit.RandomFaults;
import org.junit.jupiter.api.Test;

class FixedLeaderTest {
    @Test
    void survivesFaultsThatHeal() {
        RandomFaults.of(new FixedLeader())
                .application(new Tickets())
                .without(FaultKind.LASTING) // nobody takes over from a leader that stays down
                .check();
    }
}

package dev.faultline.clients.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OpenLoopTest {
    private static final long SECOND = 1_000_000_000;

    private static int countUntil(Arrivals arrivals, long end) {
        int count = 0;
        for (; arrivals.next() < end; arrivals.advance()) {
            count++;
        }
        return count;
    }

    @Test
    void aConstantRateDoesNotDrift() {
        var arrivals = new OpenLoop(List.of(new OpenLoop.Step(-5 * SECOND, 300)), () -> 1);

        assertThat(countUntil(arrivals, 0)).isEqualTo(1500);
        assertThat(countUntil(arrivals, 3600 * SECOND)).isEqualTo(300 * 3600);
        assertThat(arrivals.next()).isEqualTo(3600 * SECOND);
    }

    @Test
    void eachStepGetsItsOwnRate() {
        var steps = List.of(
                new OpenLoop.Step(0, 100),
                new OpenLoop.Step(SECOND, 0),
                new OpenLoop.Step(2 * SECOND, 1000),
                new OpenLoop.Step(3 * SECOND, 0));
        var arrivals = new OpenLoop(steps, () -> 1);

        assertThat(LongStream.rangeClosed(1, 4).mapToInt(second -> countUntil(arrivals, second * SECOND)))
                .containsExactly(100, 0, 1000, 0);
        assertThat(arrivals.next()).isEqualTo(Arrivals.NEVER);
    }

    @Test
    void anEditActsInTheMiddleOfALongGap() {
        var slow = new OpenLoop.Step(0, 0.01);
        var arrivals = new OpenLoop(List.of(slow), () -> 1);
        countUntil(arrivals, SECOND);

        arrivals.reschedule(List.of(slow, new OpenLoop.Step(SECOND, 1000)));

        assertThat(countUntil(arrivals, 2 * SECOND)).isEqualTo(1000);
    }

    @Test
    void anEditLeavesRequestsThatAreOverdueWhereTheyWere() {
        var fast = new OpenLoop.Step(0, 1000);
        var arrivals = new OpenLoop(List.of(fast), () -> 1);

        arrivals.reschedule(List.of(fast, new OpenLoop.Step(SECOND, 0)));

        assertThat(countUntil(arrivals, Arrivals.NEVER)).isEqualTo(1000);
    }
}

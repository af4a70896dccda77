package dev.faultline.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.FaultModel;
import dev.faultline.api.Parameter;
import dev.faultline.core.Catalog;
import dev.faultline.model.Quantities;
import dev.faultline.testkit.Relay.Flaw;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each check can fail. That each can pass, the built-in algorithms show. */
class ScenarioTest {
    @ParameterizedTest
    @CsvSource({
        "LOSS_OF_F_REPLICAS, NONE,    No progress",
        "SLOW_LINKS,         NONE,    No progress",
        "RESTART_OF_ALL,     FORGETS, Safety is violated",
        "SNAPSHOT_TRANSFER,  NONE,    Replica 2 skipped no batch"
    })
    void failsForAnAlgorithmThatLacksWhatItAsks(Scenario scenario, Flaw flaw, String problem) {
        assertThatThrownBy(() -> scenario.check(new Relay(flaw)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(problem, "kind: Experiment");
    }

    @ParameterizedTest
    @CsvSource({
        "LOSS_OF_F_REPLICAS, 6s,    the limit is 5s",
        "STEADY_LEADER,      100ms, The leader changed without a fault",
    })
    void failsForATimeoutThatIsTooLongOrTooShort(Scenario scenario, String timeout, String problem) {
        var algorithm = new Tuned<>(
                Catalog.load().algorithmNamed("minbft"), "leaderTimeout", Quantities.parseDuration(timeout));

        assertThatThrownBy(() -> scenario.check(algorithm)).hasMessageContaining(problem);
    }

    @Test
    void failsForAnAlgorithmThatPollsWithoutPause() {
        var algorithm = new Tuned<>(new Relay(Flaw.NONE), "poll", Duration.ofNanos(50_000));

        assertThatThrownBy(() -> Scenario.QUIET_WHEN_IDLE.check(algorithm))
                .hasMessageContaining("An idle replica used");
    }

    @Test
    void aLogThatIsNeverCutShowsInMemoryAndInStorage() {
        assertThatThrownBy(() -> FlatMemory.check(new Relay(Flaw.NONE), FlatMemory.SHORTEST))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("Memory grows", "Store$Table.values from", "MemoryJournal.entries from");
    }

    /** An algorithm with another default for one of its timers. */
    private record Tuned<M>(AlgorithmProvider<M> original, String parameter, Duration value)
            implements AlgorithmProvider<M> {
        @Override
        public String name() {
            return original.name();
        }

        @Override
        public String description() {
            return original.description();
        }

        @Override
        public List<Parameter<?>> parameters() {
            return List.of(new Parameter.Time(parameter, value, "Tuned"));
        }

        @Override
        public FaultModel faultModel() {
            return original.faultModel();
        }

        @Override
        public Class<M> messageType() {
            return original.messageType();
        }

        @Override
        public AtomicBroadcast<M> create(BroadcastContext<M> context) {
            return original.create(context);
        }
    }
}

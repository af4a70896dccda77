package dev.faultline.operator.desired;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.crds.Experiment;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.model.control.SpecUpdate;
import dev.faultline.operator.Samples;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SpecUpdatesTest {
    private final Experiment experiment = Samples.experiment("faultSchedule: live");

    private static Optional<FaultSchedule> schedule(String uid, long generation) {
        var schedule = new FaultSchedule();
        schedule.setMetadata(
                new ObjectMetaBuilder().withUid(uid).withGeneration(generation).build());
        return Optional.of(schedule);
    }

    @Test
    void theRevisionChangesWithEitherSpecAndWithARecreatedSchedule() {
        Experiment edited = Samples.experiment("faultSchedule: live");
        edited.getMetadata().setGeneration(2L);

        assertThat(List.of(
                        SpecUpdates.of(experiment, schedule("a", 1), Duration.ZERO, Optional.empty()),
                        SpecUpdates.of(edited, schedule("a", 1), Duration.ZERO, Optional.empty()),
                        SpecUpdates.of(experiment, schedule("a", 2), Duration.ZERO, Optional.empty()),
                        SpecUpdates.of(experiment, schedule("b", 1), Duration.ZERO, Optional.empty()),
                        SpecUpdates.of(experiment, Optional.empty(), Duration.ZERO, Optional.empty())))
                .extracting(SpecUpdate::revision)
                .doesNotHaveDuplicates();
    }

    @Test
    void aScheduleWithNoSpecHasNoFaultsAndOneThatIsGoneIsLeftOut() {
        assertThat(SpecUpdates.of(experiment, Optional.empty(), Duration.ZERO, Optional.empty())
                        .schedule())
                .isNull();
        assertThat(SpecUpdates.of(experiment, schedule("a", 1), Duration.ZERO, Optional.empty())
                        .schedule()
                        .faults())
                .isEmpty();
        assertThat(SpecUpdates.of(Samples.experiment(""), Optional.empty(), Duration.ZERO, Optional.empty())
                        .schedule())
                .isNull();
    }
}

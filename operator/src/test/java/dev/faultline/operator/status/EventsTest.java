package dev.faultline.operator.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.crds.Experiment;
import dev.faultline.crds.ExperimentStatus;
import dev.faultline.operator.Samples;
import io.fabric8.kubernetes.api.model.Event;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventsTest {
    private static List<Event> events(String version, String previous, String next, Instant now) {
        Experiment experiment = Samples.experiment("");
        experiment.getMetadata().setResourceVersion(version);
        experiment.setStatus(previous == null ? null : Samples.read(previous, ExperimentStatus.class));
        return Events.of(experiment, Samples.read(next, ExperimentStatus.class), now);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                                     | {phase: Pending, message: a}             | []
                                                     | {phase: Pending, problem: P, message: a} | [Warning P]
            {phase: Pending, problem: P, message: a} | {phase: Pending, problem: P, message: a} | []
            {phase: Pending, problem: P, message: a} | {phase: Pending, problem: P, message: b} | [Warning P]
            {phase: Pending, problem: P, message: a} | {phase: Starting, problem: Q, message: a} | [Normal Starting, Warning Q]
            {phase: Running, message: a}             | {phase: Running, message: b, leader: 1}  | []
            {phase: Running} | {phase: Succeeded, conditions: [{type: Complete, status: "True"}, {type: Passed, status: "True", reason: Passed}]}  | [Normal Passed]
            {phase: Running} | {phase: Succeeded, conditions: [{type: Complete, status: "True"}, {type: Passed, status: "False", reason: Missed}]} | [Warning Missed]
            {phase: Running} | {phase: Failed, problem: P, conditions: [{type: Complete, status: "True"}, {type: Passed, status: "False", reason: P}]} | [Warning P]
            {phase: Failed, problem: P} | {phase: Failed, problem: P, observedGeneration: 2} | []
            """)
    void onlyNewsIsTold(String previous, String next, String told) {
        assertThat(events("1", previous, next, Instant.EPOCH).stream()
                        .map(event -> event.getType() + " " + event.getReason())
                        .toList())
                .hasToString(told);
    }

    @Test
    void aRepeatedWriteGivesTheSameEventAndAProblemThatReturnsAnother() {
        assertThat(name("1", Instant.EPOCH))
                .isEqualTo(name("1", Instant.EPOCH.plusSeconds(9)))
                .isNotEqualTo(name("2", Instant.EPOCH));
    }

    private static String name(String version, Instant now) {
        return events(version, "{phase: Running}", "{phase: Running, problem: P}", now)
                .getFirst()
                .getMetadata()
                .getName();
    }
}

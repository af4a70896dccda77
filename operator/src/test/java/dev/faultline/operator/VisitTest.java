package dev.faultline.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.crds.Experiment;
import dev.faultline.crds.ExperimentStatus;
import dev.faultline.operator.desired.RunPods;
import dev.faultline.operator.status.NextStatus;
import dev.faultline.operator.status.Observation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Visits that need neither the API server nor an answer. */
class VisitTest {
    private static final Instant NOW = Instant.parse("2027-01-01T00:10:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {phase: Failed}                                        |                      | Failed OrchestratorLost
            {containerStatuses: [{started: false, restartCount: 1}]} |                      | Running OrchestratorUnreachable
            {containerStatuses: [{started: false, restartCount: 4}]} |                      | Failed OrchestratorLost
            {phase: Running}                                       | 2027-01-01T00:11:00Z | Running OrchestratorUnreachable
            {phase: Running}                                       | 2027-01-01T00:09:00Z | Failed OrchestratorLost
            """)
    void anOrchestratorThatWillNeverAnswerFailsItsRun(String podStatus, String deadline, String outcome)
            throws InterruptedException {
        Experiment experiment = Samples.experiment("duration: 1h");
        experiment.setStatus(Samples.read("{phase: Running, replicas: 3}", ExperimentStatus.class));
        Pod pod = new RunPods(experiment, Optional.empty(), Samples.DEFAULTS).orchestrator();
        pod.setStatus(Samples.read(podStatus, PodStatus.class));
        pod.getMetadata().setDeletionTimestamp(deadline);
        var seen = new Visit.Seen(experiment, Optional.empty(), false, List.of(pod), Optional.empty(), NOW);

        Observation found = new Visit(seen, () -> Duration.ZERO, Samples.DEFAULTS, null).advance(null);

        ExperimentStatus next = new NextStatus(experiment.getStatus(), 1, null, NOW).after(found);
        assertThat(next.phase() + " " + next.problem()).isEqualTo(outcome);
    }
}

package dev.faultline.operator.status;

import dev.faultline.model.control.RunState;
import java.util.Optional;

/** What one visit to an Experiment found. */
public sealed interface Observation {
    /** No orchestrator has been asked yet, and nothing is known to be wrong. */
    record Preparing(String message) implements Observation {}

    /** The run cannot start, or its orchestrator cannot be asked. */
    record Blocked(Obstacle obstacle) implements Observation {}

    /**
     * The orchestrator has answered.
     *
     * @param schedule what is wrong with the schedule that the spec names
     * @param pods what is wrong with a replica's pod
     * @param definitions what is wrong with the cluster's definitions
     */
    record Reported(
            RunState state, Optional<Obstacle> schedule, Optional<Obstacle> pods, Optional<Obstacle> definitions)
            implements Observation {}

    /** The run is over, and no orchestrator will report its end. */
    record Abandoned(Obstacle obstacle) implements Observation {}
}

package dev.faultline.operator.status;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds conditions, and an Experiment's four. A transition time moves only when the status does. */
record Conditions(List<Condition> previous, long generation, Instant now) {
    static Conditions after(@Nullable List<Condition> previous, long generation, Instant now) {
        return new Conditions(Objects.requireNonNullElse(previous, List.of()), generation, now);
    }
    /** The API server takes any length, but a status is for reading. */
    private static final int LONGEST_MESSAGE = 2000;

    static String shortened(String message) {
        return message.length() > LONGEST_MESSAGE ? message.substring(0, LONGEST_MESSAGE) + "..." : message;
    }

    /** @param status True, False or Unknown */
    record Verdict(String status, String reason, String message) {
        Verdict {
            message = shortened(message);
        }

        static Verdict yes(String reason, String message) {
            return new Verdict("True", reason, message);
        }

        static Verdict no(String reason, String message) {
            return new Verdict("False", reason, message);
        }

        static Verdict no(Obstacle obstacle) {
            return no(obstacle.problem().name(), obstacle.message());
        }

        static Verdict ended(String what) {
            return no("Ended", "the " + what + " has ended");
        }

        static Verdict unknown(Obstacle obstacle) {
            return unknown(obstacle.problem().name(), obstacle.message());
        }

        static Verdict unknown(String reason, String message) {
            return new Verdict("Unknown", reason, message);
        }
    }

    List<Condition> open(Verdict ready, Verdict faultsApplied) {
        String message = "the run has not ended";
        return all(ready, faultsApplied, Verdict.no("NotEnded", message), Verdict.unknown("NotEnded", message));
    }

    List<Condition> ended(Verdict faultsApplied, Verdict complete, Verdict passed) {
        return all(Verdict.ended("run"), faultsApplied, complete, passed);
    }

    /** The three of a PerformanceCheck or a Campaign. */
    List<Condition> withoutFaults(Verdict ready, Verdict complete, Verdict passed) {
        return List.of(of("Ready", ready), of("Complete", complete), of("Passed", passed));
    }

    /** The verdict is final. Only Ready's reason may change, to tell of a failure to clean up. */
    List<Condition> afterTheEnd(String what, Optional<Obstacle> failure) {
        Verdict ready = failure.map(Verdict::no).orElse(Verdict.ended(what));
        return previous.stream()
                .map(condition -> "Ready".equals(condition.getType())
                        ? of("Ready", ready)
                        : condition.edit().withObservedGeneration(generation).build())
                .toList();
    }

    private List<Condition> all(Verdict ready, Verdict faultsApplied, Verdict complete, Verdict passed) {
        return List.of(
                of("Ready", ready), of("FaultsApplied", faultsApplied), of("Complete", complete), of("Passed", passed));
    }

    Condition of(String type, Verdict verdict) {
        String since = previous.stream()
                .filter(old -> type.equals(old.getType()) && verdict.status().equals(old.getStatus()))
                .map(Condition::getLastTransitionTime)
                .findFirst()
                .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString());
        return new ConditionBuilder()
                .withType(type)
                .withStatus(verdict.status())
                .withReason(verdict.reason())
                .withMessage(verdict.message())
                .withObservedGeneration(generation)
                .withLastTransitionTime(since)
                .build();
    }
}

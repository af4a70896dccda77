package dev.faultline.model.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A run's {@code summary.json}. Times count from time zero. A null is a figure that the run did not yield, never a zero.
 *
 * @param endingDetail why the run ended as it did; may be empty
 * @param partial the run did not complete, so its figures cover only a part of it and it has not passed
 * @param durationMs how long the load really ran after the warm-up
 * @param safetyDetail the violation or the reason for {@code unknown}, as a sentence; null if safety held
 * @param throughput null if the run ended in the warm-up, as is {@code leaderChanges}
 * @param longestStallMs null if no request waited after time zero
 * @param completionMs when a general protocol's goal first held in a simulation
 * @param faults one for each activation
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Summary(
        int formatVersion,
        String experiment,
        String backend,
        String algorithm,
        String application,
        int replicas,
        int tolerate,
        long seed,
        String networkEngine,
        String startedAt,
        Ending ending,
        String endingDetail,
        boolean partial,
        double durationMs,
        boolean passed,
        Safety safety,
        @Nullable String safetyDetail,
        @Nullable Violation violation,
        boolean assumptionsExceeded,
        List<ObjectiveResult> objectives,
        RequestCounts requests,
        @Nullable Double throughput,
        Latency latencyMs,
        @Nullable Double longestStallMs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double completionMs,
        @Nullable Integer leaderChanges,
        List<FaultResult> faults,
        List<Lies> lies,
        List<LinkResult> links,
        List<Second> timeline,
        List<String> warnings,
        List<Hosts> hosts,
        Map<String, String> environment) {

    public static final int FORMAT_VERSION = 1;

    public Summary {
        // Earlier results have none.
        lies = Objects.requireNonNullElse(lies, List.of());
        hosts = Objects.requireNonNullElse(hosts, List.of());
    }

    /** 0 passed; 1 safety violated, or an objective missed by a complete run; 3 no verdict. */
    public int exitStatus() {
        if (safety == Safety.VIOLATED) {
            return 1;
        }
        if (partial || safety == Safety.UNKNOWN) {
            return 3;
        }
        return passed ? 0 : 1;
    }

    /** Whether it was cut short, and says nothing else about the algorithm. */
    public boolean wasOnlyInterrupted() {
        return ending == Ending.INTERRUPTED && safety != Safety.VIOLATED;
    }

    /** Whether something outside the run ended it. */
    public boolean wasCutOff() {
        return ending == Ending.INTERRUPTED || ending == Ending.ABANDONED;
    }

    /** How a run ended. */
    public enum Ending {
        COMPLETED,
        INTERRUPTED,
        FAILED,
        /** Its recording breaks off: the recording process was killed, or could not write. */
        ABANDONED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The verdict of the safety check. */
    public enum Safety {
        HELD,
        VIOLATED,
        UNKNOWN;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The safety checks, causes before their effects. The first three compare replicas at equal positions. */
    public enum Check {
        ORDER,
        REPLIES,
        STATE,
        INVENTED,
        REPEATED,
        LOST,
        /** Clients accepted other replies than the log gave. */
        ANSWERS,
        INVARIANT,
        /** The application's clients saw what no correct system shows, such as a stale read. */
        CLIENTS;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The first check that failed. The position is null, and the replicas are empty, where it can name none. */
    @JsonInclude(JsonInclude.Include.ALWAYS)
    public record Violation(@Nullable Long position, Check check, List<Integer> replicas) {}

    /** The limit and the value are spelled as in an Experiment. */
    @JsonInclude(JsonInclude.Include.ALWAYS)
    public record ObjectiveResult(
            @JsonPropertyDescription("The field of spec.objectives.")
            String name,

            @JsonPropertyDescription("As the spec gives it.")
            String limit,

            @JsonPropertyDescription("What the run measured. Absent if it yielded no such figure.") @Nullable
            String value,

            @JsonPropertyDescription("Whether the value keeps to the limit.")
            boolean met) {}

    public record RequestCounts(
            @JsonPropertyDescription("How many the clients meant to send.")
            long offered,

            @JsonPropertyDescription("How many of those were confirmed.")
            long confirmed,

            @JsonPropertyDescription("How many never were.") long unconfirmed) {}

    /** Over all offered requests; null where the figure depends on an unconfirmed one. */
    @JsonInclude(JsonInclude.Include.ALWAYS)
    public record Latency(
            @Nullable Double mean,
            @Nullable Double p50,
            @Nullable Double p99,
            @Nullable Double p999,
            @Nullable Double max) {}

    /**
     * One activation of a fault.
     *
     * @param editMs the longest time from a live edit to the confirmation of its effect; null if none touched it
     * @param stallMs the longest stall while it was on; null if no request waited then
     * @param recoveryMs zero if there is no such stall; null if it never ended, or the fault was never applied
     * @param outcome of a memory fault only, as is {@code memory}
     */
    @JsonInclude(JsonInclude.Include.ALWAYS)
    public record FaultResult(
            String name,
            String kind,
            List<Integer> replicas,
            double plannedAtMs,
            @Nullable Double appliedAtMs,
            @Nullable Double liftedAtMs,
            @Nullable Double editMs,
            @Nullable Double stallMs,
            @Nullable Double recoveryMs,
            @JsonInclude(JsonInclude.Include.NON_NULL) MemoryResult.@Nullable Outcome outcome,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            MemoryResult memory) {}

    /** The Kubernetes nodes that a replica ran on, in order. A replaced pod may add one. */
    public record Hosts(int replica, List<String> nodes) {}

    /** How often a target of byzantine faults did one thing, over the whole run. */
    public record Lies(int replica, String deed, long count) {}

    /**
     * A link under one setting. The clients are the nodes from n on.
     *
     * @param configuredMs the latencies of its two directions together
     * @param measuredMs the median round trip of its probes
     */
    public record LinkResult(List<Integer> between, double configuredMs, double measuredMs, int probes) {}

    /**
     * One second of the run.
     *
     * @param offered the requests intended in it, which the latencies cover
     * @param confirmed the confirmations in it
     * @param leader at its end; null if no majority agreed on one
     */
    @JsonInclude(JsonInclude.Include.ALWAYS)
    public record Second(
            int second,
            long offered,
            long confirmed,
            @Nullable Double p50Ms,
            @Nullable Double p99Ms,
            @Nullable Integer leader) {}
}

package dev.faultline.model.plan;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The load.
 *
 * @param clients the most client identities, each with one request outstanding; empty for as many as it takes
 * @param generators the processes that share it; generator g is node n + g
 */
public record Workload(Pacing pacing, int payloadBytes, Optional<Integer> clients, int generators) {
    public Workload(Pacing pacing, int payloadBytes, Optional<Integer> clients) {
        this(pacing, payloadBytes, clients, 1);
    }

    public Workload withPacing(Pacing other) {
        return new Workload(other, payloadBytes, clients, generators);
    }
    /** That of a general protocol, which serves no requests. */
    public static final Workload NONE =
            new Workload(new OpenLoop(0, Arrivals.CONSTANT, List.of()), 0, Optional.empty());

    /** What decides when a request is due. */
    public sealed interface Pacing {}

    /** {@code rate} requests a second until the first stage; stages are sorted by time. */
    public record OpenLoop(double rate, Arrivals arrivals, List<Stage> stages) implements Pacing {}

    public record ClosedLoop(int concurrency) implements Pacing {}

    /** The rate from this time on, which may be zero. */
    public record Stage(Duration at, double rate) {}

    /** The distribution of the gaps between requests. */
    public enum Arrivals {
        CONSTANT,
        UNIFORM,
        NORMAL,
        POISSON
    }
}

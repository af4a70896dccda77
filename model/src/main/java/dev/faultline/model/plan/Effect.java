package dev.faultline.model.plan;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a fault does. {@code clients} extends it to the links between its replicas and the clients. */
public sealed interface Effect {
    /** The field that holds this kind in a FaultSchedule. */
    default String kind() {
        return switch (this) {
            case Omission _ -> "omission";
            case Shaping _ -> "network";
            case Groups _, Cuts _ -> "partition";
            case Crash _ -> "crash";
        };
    }

    /** Seen from the target. */
    enum Direction {
        BOTH,
        IN,
        OUT;

        public boolean inbound() {
            return this != OUT;
        }

        public boolean outbound() {
            return this != IN;
        }
    }

    /**
     * Drops messages for good.
     *
     * @param burst the mean run of drops; empty for independent drops
     * @param messages the simple names of the message records to drop; empty for all
     */
    record Omission(
            double probability, Direction direction, Optional<Double> burst, List<String> messages, boolean clients)
            implements Effect {
        /** The names that {@code messages} has for client traffic. */
        public static final String REQUEST = "Request";

        public static final String REPLY = "Reply";
    }

    /**
     * Overrides the fields that are present on the target's links.
     *
     * @param peers empty for all
     */
    record Shaping(
            Optional<Duration> latency,
            Optional<Duration> extraLatency,
            Optional<Duration> jitter,
            Optional<Link.Distribution> distribution,
            Optional<Double> loss,
            Optional<Long> bitsPerSecond,
            List<Peer> peers,
            Direction direction,
            boolean clients)
            implements Effect {}

    /**
     * Cuts the links between different groups. A replica in no group keeps its links. With {@code clients}, clients
     * are on the side of the first largest group.
     */
    record Groups(List<List<Peer>> groups, boolean clients) implements Effect {}

    /** Cuts these links. With {@code clients}, the first replica of each is cut from the clients in the same way. */
    record Cuts(List<Cut> links, boolean oneWay, boolean clients) implements Effect {}

    record Cut(Peer from, Peer to) {}

    record Crash(boolean wipe) implements Effect {}
}

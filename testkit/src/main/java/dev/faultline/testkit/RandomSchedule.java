package dev.faultline.testkit;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.core.codec.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Draws faults. While they last anything may fail; afterwards at most f replicas are faulty. */
final class RandomSchedule {
    static final int HEALED_AT_MILLIS = 6000;

    /** How often each is drawn. Lost messages have the most variety. */
    private static final List<FaultKind> HEALING = List.of(
            FaultKind.CRASH,
            FaultKind.CRASH,
            FaultKind.WIPE,
            FaultKind.OMISSION,
            FaultKind.OMISSION,
            FaultKind.OMISSION,
            FaultKind.NETWORK,
            FaultKind.PARTITION,
            FaultKind.PARTITION);

    private final Dice dice;
    private final AlgorithmProvider<?> algorithm;
    private final Set<FaultKind> kinds;
    private final List<Integer> replicas;

    /** The f replicas that may be wiped or stay faulty. */
    private final List<Integer> expendable;

    RandomSchedule(long seed, AlgorithmProvider<?> algorithm, Set<FaultKind> kinds, int replicas, int tolerated) {
        dice = new Dice(seed, "faults");
        this.algorithm = algorithm;
        this.kinds = kinds;
        this.replicas = IntStream.range(0, replicas).boxed().toList();
        // The lowest ids are usually the first leaders.
        expendable = (dice.chance(0.4) ? this.replicas : dice.shuffled(this.replicas)).subList(0, tolerated);
    }

    List<String> draw() {
        List<FaultKind> possible = HEALING.stream().filter(this::isPossible).toList();
        var faults = new ArrayList<String>();
        for (int left = possible.isEmpty() ? 0 : dice.between(1, 9); left > 0; left--) {
            int at = dice.between(0, HEALED_AT_MILLIS - 100);
            int duration = dice.between(1, Math.min(dice.oneOf(200, 1500, 4000), HEALED_AT_MILLIS - at));
            faults.add("{name: fault-%d, at: %dms, duration: %dms, %s}"
                    .formatted(faults.size(), at, duration, effect(dice.among(possible))));
        }
        // This also shows that the others have caught up, since no quorum is left without them.
        if (isPossible(FaultKind.LASTING) && dice.chance(0.4)) {
            faults.add("{name: lasting, at: %dms, %s}"
                    .formatted(dice.between(0, HEALED_AT_MILLIS), effect(FaultKind.LASTING)));
        }
        return faults;
    }

    private boolean isPossible(FaultKind kind) {
        return kinds.contains(kind)
                && switch (kind) {
                    case CRASH, OMISSION -> true;
                    case NETWORK, PARTITION -> replicas.size() > 1;
                    case WIPE -> !expendable.isEmpty() && algorithm.faultModel().toleratesLies();
                    case LASTING -> !expendable.isEmpty();
                };
    }

    private String effect(FaultKind kind) {
        return switch (kind) {
            case CRASH -> target() + "crash: {}";
            case WIPE -> "target: {replicas: [%d]}, crash: {wipe: true}".formatted(dice.among(expendable));
            case OMISSION -> target() + omission();
            case NETWORK -> target() + shaping();
            case PARTITION -> partition();
            case LASTING ->
                "target: {replicas: %s}, %s"
                        .formatted(
                                expendable,
                                algorithm.faultModel().toleratesLies()
                                                && kinds.contains(FaultKind.OMISSION)
                                                && dice.chance(0.4)
                                        ? omission()
                                        : "crash: {}");
        };
    }

    private String target() {
        String one = "target: {count: 1}, ";
        String leader = algorithm.hasLeader() ? "target: {role: leader}, " : one;
        return dice.oneOf(
                "", leader, leader, leader, one, "target: {count: %d}, ".formatted(dice.between(1, replicas.size())));
    }

    private String omission() {
        String probability = dice.oneOf("5%", "30%", "70%", "100%", "100%");
        List<String> types = dice.shuffled(Codec.of(algorithm.messageType()).typeNames());
        return "omission: {probability: %s, direction: %s, clients: %s%s%s}"
                .formatted(
                        probability,
                        dice.oneOf("both", "in", "out"),
                        dice.chance(0.2),
                        !probability.equals("100%") && dice.chance(0.2) ? ", burst: 8" : "",
                        dice.chance(0.35)
                                ? ", messages: " + types.subList(0, dice.between(1, Math.ceilDiv(types.size(), 2)))
                                : "");
    }

    private String shaping() {
        return "network: {%s, direction: %s, clients: %s}"
                .formatted(
                        dice.oneOf(
                                "extraLatency: 300ms",
                                "extraLatency: 1500ms",
                                "loss: 10%",
                                "bandwidth: 1mbit",
                                "latency: 50ms, jitter: 50ms"),
                        dice.oneOf("both", "both", "in", "out"),
                        dice.chance(0.2));
    }

    private String partition() {
        List<Integer> ids = dice.shuffled(replicas);
        int cut = dice.between(1, ids.size() - 1);
        if (dice.chance(0.6)) {
            return "partition: {groups: [%s, %s], clients: %s}"
                    .formatted(ids.subList(0, cut), ids.subList(cut, ids.size()), dice.chance(0.2));
        }
        List<List<Integer>> links = ids.subList(0, cut).stream()
                .map(id -> List.of(ids.getLast(), id))
                .toList();
        return "partition: {links: %s, oneWay: %s}".formatted(links, dice.chance(0.5));
    }
}

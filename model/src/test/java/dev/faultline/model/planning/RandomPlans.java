package dev.faultline.model.planning;

import dev.faultline.model.plan.Effect;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.Link;
import dev.faultline.model.plan.LinkChange;
import dev.faultline.model.plan.Network;
import dev.faultline.model.plan.Objective;
import dev.faultline.model.plan.Peer;
import dev.faultline.model.plan.Regions;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.plan.Target;
import dev.faultline.model.plan.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws valid plans that use every field. */
final class RandomPlans {
    private static final List<String> AWKWARD = List.of(
            "no",
            "null",
            "~",
            "007",
            "1e3",
            "1_0",
            "a: b",
            "#x",
            "*y",
            "<<",
            "'",
            "\"",
            " z ",
            "ü😀",
            "1:30",
            "2027-01-01",
            "True",
            "true",
            "12");

    private final SplittableRandom random;
    private final int replicas;
    private final Regions regions;

    RandomPlans(long seed) {
        random = new SplittableRandom(seed);
        replicas = random.nextInt(5, 12);
        regions = random.nextBoolean() ? Regions.NONE : regions();
    }

    private Regions regions() {
        List<String> names = List.of("no", "null");
        return new Regions(
                names,
                Stream.concat(names.stream(), Stream.generate(() -> oneOf(names)))
                        .limit(replicas)
                        .toList(),
                List.of(oneOf(names)),
                List.of(new Regions.Route("null", "no", change()), new Regions.Route("no", "no", LinkChange.NONE)));
    }

    RunPlan plan() {
        var experiment = new ExperimentPlan(
                oneOf(List.of("demo", "123", "1.5", "null", "no")),
                new ExperimentPlan.Plugin("minbft", Map.of("p", oneOf(AWKWARD))),
                replicas,
                random.nextInt(3),
                new ExperimentPlan.Plugin("kv", Map.of()),
                new Workload(
                        pacing(),
                        random.nextInt(Limits.PAYLOAD_BYTES),
                        maybe(() -> random.nextInt(100, 200)),
                        random.nextInt(1, 4)),
                new Network(link(), link(), regions, Network.Engine.AUTO),
                random.nextBoolean(),
                true,
                time(),
                maybe(this::time),
                time(),
                random.nextBoolean(),
                random.nextLong(),
                some(
                        new Objective.P50(time()),
                        new Objective.P99(time()),
                        new Objective.LongestStall(time()),
                        new Objective.Recovery(time()),
                        new Objective.LeaderChanges(random.nextInt(9)),
                        new Objective.Throughput(rate())),
                random.nextBoolean() ? Optional.of("costs.json") : Optional.empty());
        return new RunPlan(
                experiment,
                some(AWKWARD.toArray(String[]::new)).stream().map(this::fault).toList());
    }

    private Workload.Pacing pacing() {
        if (random.nextBoolean()) {
            return new Workload.ClosedLoop(random.nextInt(3, 100));
        }
        Duration first = time();
        return new Workload.OpenLoop(
                rate(),
                constant(Workload.Arrivals.class),
                some(new Workload.Stage(first, 0), new Workload.Stage(first.plus(time()), rate())));
    }

    private Link link() {
        return change().applyTo(Link.PLAIN);
    }

    private LinkChange change() {
        return new LinkChange(
                maybe(this::time),
                maybe(this::time),
                maybe(() -> constant(Link.Distribution.class)),
                maybe(random::nextDouble),
                maybe(this::bandwidth),
                maybe(random::nextDouble),
                maybe(random::nextDouble),
                maybe(random::nextDouble));
    }

    private Fault fault(String name) {
        Duration at = time();
        Optional<Duration> duration = maybe(this::time);
        Optional<Duration> every = duration.flatMap(on -> maybe(() -> on.plus(Limits.SHORTEST_PERIOD)));
        Effect effect = effect();
        return new Fault(
                name,
                oneOf(List.of(new Fault.BeforeWarmup(), new Fault.AtOnce(), new Fault.At(at))),
                duration,
                every,
                every.flatMap(_ -> maybe(() -> at.plus(time()))),
                effect.kind().equals("partition") ? new Target.All() : target(),
                effect);
    }

    private Target target() {
        return oneOf(List.of(
                new Target.All(),
                new Target.Replicas(List.of(replicas - 1, 0)),
                new Target.Leader(),
                new Target.Followers(random.nextInt(1, replicas)),
                new Target.Drawn(random.nextInt(1, replicas + 1))));
    }

    private Effect effect() {
        Peer id = regions.names().isEmpty()
                ? new Peer.Id(random.nextInt(replicas))
                : regions.named(oneOf(regions.names()));
        Peer leader = new Peer.Leader();
        Peer follower = new Peer.Follower();
        Effect.Direction direction = constant(Effect.Direction.class);
        boolean clients = random.nextBoolean();
        return oneOf(List.of(
                new Effect.Omission(
                        random.nextDouble(0.5),
                        direction,
                        maybe(() -> random.nextDouble(1, 9)),
                        some("Prepare", "Commit"),
                        clients),
                new Effect.Shaping(change(), Optional.of(time()), some(id, leader, follower), direction, clients),
                new Effect.Groups(List.of(List.of(id, follower), List.of(leader), List.of(follower)), clients),
                new Effect.Cuts(
                        List.of(new Effect.Cut(id, leader), new Effect.Cut(follower, id)),
                        random.nextBoolean(),
                        clients),
                new Effect.Crash(random.nextBoolean()),
                new Effect.Memory(
                        oneOf(List.of(List.of("view"), List.of("term", "a.B.c[1]"))),
                        oneOf(List.of(
                                new Effect.Write.Value(
                                        oneOf(List.of("-7", "0xff", "1e9", "true", "-9223372036854775808"))),
                                new Effect.Write.Range("1", "2.5"),
                                new Effect.Write.Flip(maybe(() -> random.nextInt(64))))),
                        maybe(() -> random.nextInt(1, 9)),
                        random.nextInt(99)),
                new Effect.Pause(),
                new Effect.Slow(random.nextDouble(1, 50), Duration.ZERO),
                new Effect.Slow(1, time()),
                new Effect.Disk(time()),
                new Effect.Skew(time().multipliedBy(random.nextInt(-1, 2)), random.nextDouble(0.1, 10)),
                new Effect.Byzantine(constant(Effect.Behavior.class), Optional.empty()),
                new Effect.Byzantine(Effect.Behavior.DELAY, Optional.of(time()))));
    }

    private Duration time() {
        return Duration.ofNanos(1 + random.nextLong(1L << random.nextInt(50)));
    }

    private double rate() {
        return random.nextBoolean() ? random.nextInt(1, 10_000_001) : Math.pow(10, random.nextDouble(-3, 7));
    }

    private long bandwidth() {
        return 1 + random.nextLong(1L << random.nextInt(45));
    }

    private <T> Optional<T> maybe(Supplier<T> value) {
        return random.nextBoolean() ? Optional.of(value.get()) : Optional.empty();
    }

    @SafeVarargs
    private <T> List<T> some(T... candidates) {
        return Stream.of(candidates).filter(_ -> random.nextBoolean()).toList();
    }

    private <T> T oneOf(List<T> candidates) {
        return candidates.get(random.nextInt(candidates.size()));
    }

    private <E extends Enum<E>> E constant(Class<E> type) {
        return oneOf(List.of(type.getEnumConstants()));
    }
}

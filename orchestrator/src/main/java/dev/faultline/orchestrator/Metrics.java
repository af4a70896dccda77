package dev.faultline.orchestrator;

import dev.faultline.core.Deployment;
import dev.faultline.core.codec.Codec;
import dev.faultline.model.status.Progress;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Turns a run's events into Prometheus metrics, on the run's thread. */
final class Metrics implements Recorder {
    static final String EXPERIMENT = "experiment";
    private static final int NO_LEADER = -1;

    /** A metric's name after {@code faultline.}, without the suffix of a counter. */
    private enum Name {
        RUN_INFO("Always 1; its labels describe the run"),
        RUN_ELAPSED_SECONDS("From time zero, so negative in the warm-up"),
        REQUESTS_OFFERED("Requests that were sent, or still waited for room at the end"),
        REQUESTS_CONFIRMED("Requests with enough matching replies"),
        REQUESTS_OUTSTANDING("Requests that were offered and are not confirmed"),
        LEADER("The leader that a majority reports, or -1"),
        VIEW("The last view that a majority reported"),
        LEADER_CHANGES("Times that another replica became the leader"),
        FAULT_ACTIVE("1 from when the replicas confirm a fault until they confirm its end"),
        REPLICA_UP("1 while the replica's process works"),
        REPLICA_EVENTS("Starts and ends of the replica's processes"),
        REPLICA_POSITION("The position of the last batch that the replica delivered"),
        REPLICA_CPU_SECONDS("Processor time of the replica's processes"),
        REPLICA_MEMORY_BYTES("Resident memory of the replica's process"),
        REPLICA_SENT_BYTES("Bytes sent to replicas and clients"),
        REPLICA_RECEIVED_BYTES("Bytes received from replicas and clients"),
        REPLICA_MESSAGES("Messages that were sent, received, or dropped by an omission fault"),
        ALGORITHM_METRIC("The algorithm's own cells and metrics");

        private final String help;

        Name(String help) {
            this.help = help;
        }

        String dotted() {
            return "faultline." + name().toLowerCase(Locale.ROOT).replace('_', '.');
        }
    }

    private record Series(Name name, Tags tags) {}

    private final PrometheusMeterRegistry registry;
    private final Tags common;
    private final int replicas;
    private final Map<Series, AtomicLong> gauges = new HashMap<>();
    private final LatencyHistogram latency;
    private final Counter offered;
    private final Counter confirmed;
    private final AtomicLong outstanding;
    private final List<AtomicLong> positions;
    /** The activations that have fired and are not lifted. */
    private final Map<Integer, Tags> activations = new HashMap<>();

    private final Set<Integer> applied = new HashSet<>();
    private OptionalInt lastLeader = OptionalInt.empty();

    Metrics(PrometheusMeterRegistry registry, String experiment, int replicas) {
        this.registry = registry;
        this.replicas = replicas;
        common = Tags.of(EXPERIMENT, experiment);
        latency = new LatencyHistogram(experiment);
        registry.getPrometheusRegistry().register(latency);
        offered = counter(Name.REQUESTS_OFFERED, Tags.empty());
        confirmed = counter(Name.REQUESTS_CONFIRMED, Tags.empty());
        outstanding = gauge(Name.REQUESTS_OUTSTANDING, Tags.empty());
        positions = IntStream.range(0, replicas)
                .mapToObj(replica -> gauge(Name.REPLICA_POSITION, of(replica)))
                .toList();
        gauge(Name.LEADER, Tags.empty()).set(NO_LEADER);
        // A counter that first appears at 1 shows no increase.
        counter(Name.LEADER_CHANGES, Tags.empty());
        for (int replica = 0; replica < replicas; replica++) {
            gauge(Name.REPLICA_UP, of(replica));
            for (String change : List.of("started", "killed", "exited", "unreachable")) {
                counter(Name.REPLICA_EVENTS, of(replica).and("change", change));
            }
        }
    }

    /** Each type of message starts at zero, or the burst of a first view change would show no increase. */
    void describe(Deployment deployment, String engine) {
        gauge(
                        Name.RUN_INFO,
                        Tags.of(
                                "algorithm",
                                deployment.algorithm().name(),
                                "replicas",
                                String.valueOf(replicas),
                                "engine",
                                engine))
                .set(1);
        for (String type : Codec.of(deployment.algorithm().messageType()).typeNames()) {
            IntStream.range(0, replicas).forEach(replica -> record(new RunEvent.Traffic(0, replica, type, 0, 0, 0)));
        }
    }

    /** Any thread may ask for the progress. */
    void follow(Supplier<Progress> progress) {
        Gauge.builder(
                        Name.RUN_ELAPSED_SECONDS.dotted(),
                        () -> (double) progress.get().elapsedMs() / 1e3)
                .description(Name.RUN_ELAPSED_SECONDS.help)
                .tags(common)
                .register(registry);
    }

    @Override
    public void record(RunEvent event) {
        switch (event) {
            case RunEvent.Offered batch -> {
                offered.increment(batch.intendedNs().length);
                outstanding.addAndGet(batch.intendedNs().length);
            }
            case RunEvent.Confirmed batch -> {
                confirmed.increment(batch.intendedNs().length);
                outstanding.addAndGet(-batch.intendedNs().length);
                latency.record(batch);
            }
            case RunEvent.Delivered batch -> positions.get(batch.replica()).setRelease(batch.position());
            case RunEvent.LeaderSeen seen -> record(seen);
            case RunEvent.FaultFired fired -> {
                Tags fault = Tags.of("fault", fired.name(), "kind", fired.kind());
                activations.put(fired.activation(), fault);
                gauge(Name.FAULT_ACTIVE, fault);
            }
            case RunEvent.FaultStepped stepped -> step(stepped.activation(), stepped.step());
            case RunEvent.Lifecycle life -> {
                counter(Name.REPLICA_EVENTS, of(life.replica()).and("change", life.change()))
                        .increment();
                setUp(life.replica(), life.change().equals("started"));
            }
            case RunEvent.Usage usage -> record(usage);
            case RunEvent.Traffic traffic -> record(traffic);
            case RunEvent.Measured measured ->
                gauge(Name.ALGORITHM_METRIC, of(measured.replica()).and("name", measured.name()))
                        .set(measured.value());
            case RunEvent.Ended _ -> {
                gauge(Name.LEADER, Tags.empty()).set(NO_LEADER);
                List.copyOf(applied).forEach(activation -> step(activation, RunEvent.Step.LIFTED));
                IntStream.range(0, replicas).forEach(replica -> setUp(replica, false));
            }
            default -> {}
        }
    }

    private void record(RunEvent.LeaderSeen seen) {
        gauge(Name.LEADER, Tags.empty()).set(seen.leader().orElse(NO_LEADER));
        if (seen.leader().isPresent()) {
            gauge(Name.VIEW, Tags.empty()).set(seen.view());
            if (lastLeader.isPresent() && !lastLeader.equals(seen.leader())) {
                counter(Name.LEADER_CHANGES, Tags.empty()).increment();
            }
            lastLeader = seen.leader();
        }
    }

    /** A fault that repeats may be applied again before its last activation is confirmed as lifted. */
    private void step(int activation, RunEvent.Step step) {
        Tags fault = activations.get(activation);
        if (step == RunEvent.Step.LIFTED) {
            activations.remove(activation);
            applied.remove(activation);
        } else {
            applied.add(activation);
        }
        if (fault != null) {
            boolean active = applied.stream().anyMatch(other -> fault.equals(activations.get(other)));
            gauge(Name.FAULT_ACTIVE, fault).set(active ? 1 : 0);
        }
    }

    private void record(RunEvent.Usage usage) {
        Tags replica = of(usage.replica());
        setUp(usage.replica(), true);
        counter(Name.REPLICA_CPU_SECONDS, replica).increment(usage.cpuNs() / 1e9);
        counter(Name.REPLICA_SENT_BYTES, replica).increment((double) usage.sentBytes());
        counter(Name.REPLICA_RECEIVED_BYTES, replica).increment((double) usage.receivedBytes());
        usage.memoryBytes().ifPresent(gauge(Name.REPLICA_MEMORY_BYTES, replica)::set);
    }

    private void record(RunEvent.Traffic traffic) {
        Tags type = of(traffic.replica()).and("type", traffic.type());
        counter(Name.REPLICA_MESSAGES, type.and("outcome", "sent")).increment((double) traffic.sent());
        counter(Name.REPLICA_MESSAGES, type.and("outcome", "received")).increment((double) traffic.received());
        counter(Name.REPLICA_MESSAGES, type.and("outcome", "omitted")).increment((double) traffic.omitted());
    }

    /** What was measured of a process that is gone is no longer true, so its gauges go with it. */
    private void setUp(int replica, boolean up) {
        gauge(Name.REPLICA_UP, of(replica)).set(up ? 1 : 0);
        if (!up && gauges.remove(new Series(Name.REPLICA_MEMORY_BYTES, of(replica))) != null) {
            registry.find(Name.REPLICA_MEMORY_BYTES.dotted())
                    .tags(of(replica))
                    .meters()
                    .forEach(registry::remove);
        }
    }

    private static Tags of(int replica) {
        return Tags.of("replica", String.valueOf(replica));
    }

    private Counter counter(Name name, Tags tags) {
        return Counter.builder(name.dotted())
                .description(name.help)
                .tags(common.and(tags))
                .register(registry);
    }

    private AtomicLong gauge(Name name, Tags tags) {
        return gauges.computeIfAbsent(new Series(name, tags), _ -> {
            AtomicLong value = new AtomicLong();
            Gauge.builder(name.dotted(), value, AtomicLong::doubleValue)
                    .description(name.help)
                    .tags(common.and(tags))
                    .register(registry);
            return value;
        });
    }
}

package dev.faultline.simulator;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.clients.Noop;
import dev.faultline.core.Catalog;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.status.FaultStatus;
import dev.faultline.results.RunEvent;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A simulation of {@link Beacon}, or its like, that a test steps through and edits. Times are seconds from time zero. */
final class BeaconRun {
    private final Catalog catalog;
    private final Recording recording = new Recording();
    private final String spec;
    private final Simulation simulation;
    private long now = nanos(-1);

    BeaconRun(String spec, String... faults) {
        this(new Beacon(), spec, faults);
    }

    BeaconRun(AlgorithmProvider<?> algorithm, String spec, String... faults) {
        catalog = new Catalog(List.of(algorithm), List.of(new Noop()));
        this.spec = "algorithm: {name: " + algorithm.name() + "}, " + spec;
        RunPlan plan = plan(faults);
        simulation = new Simulation(plan, catalog.deploy(plan.experiment()), recording);
    }

    private RunPlan plan(String... faults) {
        return Resources.parse(Source.of("test.yaml", """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: test}
                spec: {warmup: 1s, seed: 1, faultSchedule: test, %s}
                ---
                apiVersion: faultline.dev/v1alpha1
                kind: FaultSchedule
                metadata: {name: test}
                spec: {faults: %s}
                """.formatted(spec, List.of(faults))))
                .plan(new Planner(catalog));
    }

    static long nanos(double seconds) {
        return Math.round(seconds * 1e9);
    }

    BeaconRun until(double second) {
        simulation.advance(Duration.ofNanos(nanos(second) - now));
        now = nanos(second);
        return this;
    }

    BeaconRun edit(String... faults) {
        simulation.run().edit(plan(faults), Duration.ZERO);
        return this;
    }

    List<FaultStatus.State> states() {
        return simulation.run().progress().faults().stream()
                .map(FaultStatus::state)
                .toList();
    }

    <E extends RunEvent> Stream<E> all(Class<E> type) {
        return recording.all(type);
    }

    /** As the replica last reported it by that second, which it does just after each whole one. */
    long metric(int replica, String name, int second) {
        return all(RunEvent.Measured.class)
                .filter(sample -> sample.replica() == replica && sample.name().equals(name))
                .filter(sample -> sample.atNs() < nanos(second + 0.5))
                .mapToLong(RunEvent.Measured::value)
                .reduce(0, (_, later) -> later);
    }

    long gain(int replica, String name, int from, int to) {
        return metric(replica, name, to) - metric(replica, name, from);
    }

    /** Of the confirmed requests that were due in this span, in milliseconds and sorted. */
    double[] latencies(double from, double to) {
        return all(RunEvent.Confirmed.class)
                .flatMapToDouble(done -> LongStream.of(done.intendedNs())
                        .filter(due -> due >= nanos(from) && due < nanos(to))
                        .mapToDouble(due -> (done.atNs() - due) / 1e6))
                .sorted()
                .toArray();
    }
}

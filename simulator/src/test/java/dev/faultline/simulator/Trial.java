package dev.faultline.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.core.Catalog;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.results.RunEvent;
import dev.faultline.results.RunEvent.Confirmed;
import dev.faultline.results.RunEvent.Measured;
import dev.faultline.results.RunEvent.Offered;
import dev.faultline.results.SafetyCheck;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A finished simulation of a built-in algorithm, and what its recording shows. */
record Trial(List<RunEvent> events, SafetyCheck.Verdict verdict) {
    private static final Catalog CATALOG = Catalog.load();

    /** The file of an experiment, from the fields of its spec and from its faults, all in YAML's flow style. */
    static String file(String spec, List<String> faults) {
        return """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: trial}
                spec: {faultSchedule: trial, %s}
                ---
                apiVersion: faultline.dev/v1alpha1
                kind: FaultSchedule
                metadata: {name: trial}
                spec: {faults: [
                  %s]}
                """.formatted(spec, String.join(",\n  ", faults));
    }

    static Trial run(String file) {
        RunPlan plan = Resources.parse(Source.of("trial.yaml", file)).plan(new Planner(CATALOG));
        var events = new ArrayList<RunEvent>();
        var safety = new SafetyCheck();
        var simulation = new Simulation(plan, CATALOG.deploy(plan.experiment()), event -> {
            events.add(event);
            // A wiped replica may lie as far as a real run's check goes. Here it must agree too.
            if (!(event instanceof RunEvent.Distrusted)) {
                safety.record(event);
            }
        });
        simulation.advance(Duration.ofDays(1));
        return new Trial(events, safety.verdict());
    }

    /** Safety held, nothing threw, and every request was confirmed. */
    Trial assertPassed() {
        var ended = (RunEvent.Ended) events.getLast();
        assertThat(ended.ending()).as(ended.detail()).isEqualTo(RunEvent.Ending.COMPLETED);
        assertThat(verdict).isEqualTo(new SafetyCheck.Held());
        long offered =
                all(Offered.class).mapToLong(offer -> offer.intendedNs().length).sum();
        assertThat(all(Confirmed.class)
                        .mapToLong(done -> done.intendedNs().length)
                        .sum())
                .as("confirmed requests")
                .isEqualTo(offered)
                .isPositive();
        return this;
    }

    <E extends RunEvent> Stream<E> all(Class<E> type) {
        return events.stream().filter(type::isInstance).map(type::cast);
    }

    /** Of the requests after the warm-up, sorted. */
    List<Duration> latencies() {
        return all(Confirmed.class)
                .flatMap(done -> LongStream.of(done.intendedNs())
                        .filter(at -> at >= 0)
                        .mapToObj(at -> Duration.ofNanos(done.atNs() - at)))
                .sorted()
                .toList();
    }

    /** The leaders that a majority reported, in order. */
    List<Integer> leaders() {
        return all(RunEvent.LeaderSeen.class)
                .flatMap(seen -> seen.leader().stream().boxed())
                .toList();
    }

    /** The highest value of a metric at any replica. */
    long peak(String metric) {
        return all(Measured.class)
                .filter(sample -> sample.name().equals(metric))
                .mapToLong(Measured::value)
                .max()
                .orElseThrow();
    }
}

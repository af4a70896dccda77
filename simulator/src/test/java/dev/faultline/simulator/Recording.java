package dev.faultline.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Keeps a run's events for a test to look through. */
final class Recording implements Recorder {
    private final List<RunEvent> events = new ArrayList<>();

    @Override
    public void record(RunEvent event) {
        events.add(event);
    }

    <E extends RunEvent> Stream<E> all(Class<E> type) {
        return events.stream().filter(type::isInstance).map(type::cast);
    }

    /** When the requests after the warm-up were due, in rising order. */
    long[] offered() {
        return all(RunEvent.Offered.class)
                .flatMapToLong(offer -> LongStream.of(offer.intendedNs()))
                .filter(time -> time >= 0)
                .sorted()
                .toArray();
    }

    /** Of the requests after the warm-up, in the order of their confirmation. */
    LongStream latencies(Predicate<RunEvent.Confirmed> wanted) {
        return all(RunEvent.Confirmed.class)
                .filter(wanted)
                .flatMapToLong(done -> LongStream.of(done.intendedNs())
                        .filter(time -> time >= 0)
                        .map(time -> done.atNs() - time));
    }

    RunEvent.Ended ended() {
        assertThat(events).last().isInstanceOf(RunEvent.Ended.class);
        return (RunEvent.Ended) events.getLast();
    }
}

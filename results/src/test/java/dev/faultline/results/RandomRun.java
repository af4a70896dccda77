package dev.faultline.results;

import static dev.faultline.results.Script.MS;

import dev.faultline.model.status.Summary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A seeded run with stalls, idle times, ties, losses and faults, and its figures worked out the slow and plain way. */
final class RandomRun {
    static final long NEVER = Long.MAX_VALUE;
    private static final long SECOND = 1000 * MS;

    record Request(long intended, long confirmed) {}

    record Fault(long planned, long applied, long lifted) {}

    record Stall(long start, long end, long oldest, boolean open) {}

    private record Timed(long at, Runnable action) {}

    final Script script = new Script();
    final List<Request> all = new ArrayList<>();
    final List<Fault> faults = new ArrayList<>();
    final long duration;
    final long drained;

    private final SplittableRandom random;
    private final long grain;
    private final List<Timed> agenda = new ArrayList<>();

    RandomRun(long seed) {
        random = new SplittableRandom(seed);
        // A coarse clock makes for ties, and for times that lie exactly on a boundary.
        grain = new long[] {1, MS, 100 * MS}[random.nextInt(3)];
        duration = grain + upTo(5 * SECOND);
        drained = duration + upTo(2 * SECOND);
        double loss = new double[] {0, 0, 0.002, 0.02, 0.6}[random.nextInt(5)];
        long gap = (1L << random.nextInt(1, 10)) * MS;
        long outage = upTo(duration);
        long outageEnd = outage + upTo(3 * SECOND);
        for (long due = -upTo(SECOND); due < duration; due += grain + upTo(gap)) {
            long[] intended = batchFrom(due, gap);
            due = intended[intended.length - 1];
            long sent = due + (random.nextInt(30) == 0 ? upTo(SECOND) : 0);
            long confirmed = sent + upTo(1L << random.nextInt(18, 30));
            confirmed = confirmed >= outage && confirmed < outageEnd ? outageEnd + upTo(10 * MS) : confirmed;
            schedule(intended, sent, confirmed > drained || random.nextDouble() < loss ? NEVER : confirmed);
        }
        IntStream.range(0, random.nextInt(5)).forEach(_ -> scheduleFault());
        agenda.stream()
                .sorted(Comparator.comparingLong(Timed::at))
                .forEach(timed -> timed.action().run());
        script.add(new RunEvent.LoadEnded(duration), new RunEvent.Ended(drained, RunEvent.Ending.COMPLETED, ""));
    }

    private long upTo(long limit) {
        return random.nextLong(limit) / grain * grain;
    }

    private long[] batchFrom(long first, long gap) {
        return LongStream.iterate(first, due -> due + upTo(gap))
                .limit(random.nextInt(1, 9))
                .takeWhile(due -> due < (first < 0 ? 0 : duration))
                .toArray();
    }

    private void schedule(long[] intended, long sent, long confirmed) {
        LongStream.of(intended).forEach(due -> all.add(new Request(due, confirmed)));
        RunEvent.Offered[] offered = new RunEvent.Offered[1];
        agenda.add(new Timed(
                sent,
                () -> offered[0] =
                        script.offerNs(sent > drained ? RunEvent.Offered.NEVER_SENT : sent, false, intended)));
        if (confirmed != NEVER) {
            agenda.add(new Timed(confirmed, () -> script.confirmNs(offered[0], confirmed)));
        }
    }

    private void scheduleFault() {
        long planned = !faults.isEmpty() && random.nextBoolean()
                ? faults.getLast().planned()
                : upTo(duration + SECOND) - SECOND;
        long applied = planned + upTo(200 * MS);
        var fault = new Fault(planned, applied, random.nextBoolean() ? NEVER : applied + upTo(SECOND));
        int activation = faults.size();
        faults.add(fault);
        script.add(new RunEvent.FaultFired(activation, "f" + activation, "crash", List.of(1), planned));
        script.add(new RunEvent.FaultStepped(activation, RunEvent.Step.APPLIED, applied));
        if (fault.lifted() != NEVER) {
            script.add(new RunEvent.FaultStepped(activation, RunEvent.Step.LIFTED, fault.lifted()));
        }
    }

    List<Request> measured() {
        return all.stream().filter(request -> request.intended() >= 0).toList();
    }

    /** The least latency that this share of the requests does not exceed. */
    static Double percentileMs(List<Request> requests, int perMille) {
        long[] sorted = requests.stream()
                .mapToLong(request -> request.confirmed() == NEVER ? NEVER : request.confirmed() - request.intended())
                .sorted()
                .toArray();
        for (int i = 0; i < sorted.length; i++) {
            if ((i + 1L) * 1000 >= (long) perMille * sorted.length) {
                return sorted[i] == NEVER ? null : millis(sorted[i]);
            }
        }
        return null;
    }

    List<Summary.Second> timeline() {
        long last = all.stream()
                .mapToLong(Request::confirmed)
                .filter(at -> at != NEVER)
                .reduce(duration - 1, Math::max);
        return IntStream.rangeClosed(0, (int) (last / SECOND))
                .mapToObj(second -> {
                    List<Request> due = measured().stream()
                            .filter(request -> request.intended() / SECOND == second)
                            .toList();
                    long confirmed = all.stream()
                            .filter(request -> Math.floorDiv(request.confirmed(), SECOND) == second)
                            .count();
                    return new Summary.Second(
                            second, due.size(), confirmed, percentileMs(due, 500), percentileMs(due, 990), null);
                })
                .toList();
    }

    List<Stall> stalls() {
        List<Stall> stalls = new ArrayList<>();
        long previous = Long.MIN_VALUE;
        for (long at :
                all.stream().mapToLong(Request::confirmed).distinct().sorted().toArray()) {
            long oldest = all.stream()
                    .filter(request -> request.confirmed() >= at)
                    .mapToLong(Request::intended)
                    .min()
                    .orElseThrow();
            stalls.add(new Stall(Math.max(previous, oldest), Math.min(at, drained), oldest, at == NEVER));
            previous = at;
        }
        return stalls;
    }

    Optional<Stall> longestStall() {
        return longestWithin(0, NEVER, stalls().stream().filter(stall -> stall.end() > 0));
    }

    Optional<Stall> longestStall(Fault fault) {
        long next = faults.stream()
                .mapToLong(Fault::planned)
                .filter(planned -> planned > fault.planned())
                .min()
                .orElse(NEVER);
        long served = all.stream()
                .filter(request -> request.intended() >= fault.applied())
                .mapToLong(Request::confirmed)
                .min()
                .orElse(NEVER);
        long until = Math.max(next, served);
        return longestWithin(
                fault.applied(),
                until,
                stalls().stream()
                        .filter(stall -> stall.end() >= fault.applied()
                                && (stall.start() < until || stall.end() <= served)
                                && stall.oldest() < fault.lifted()));
    }

    private static Optional<Stall> longestWithin(long from, long until, Stream<Stall> stalls) {
        return stalls.map(stall -> new Stall(Math.max(from, stall.start()), stall.end(), stall.oldest(), stall.open()))
                .reduce((best, next) ->
                        Math.min(next.end(), until) - next.start() > Math.min(best.end(), until) - best.start()
                                ? next
                                : best);
    }

    static double millis(long nanos) {
        return (double) nanos / MS;
    }
}

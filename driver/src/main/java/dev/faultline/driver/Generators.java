package dev.faultline.driver;

import dev.faultline.core.Clock;
import dev.faultline.core.Node;
import dev.faultline.driver.faults.Topology;
import dev.faultline.model.Quantities;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A run's load generators, as the run sees them. Number 0 is its own; each other one is a {@link Generator}, which is
 * steered from here. What they all do becomes one recording and one audit.
 */
public final class Generators {
    /** The fastest of so many round trips matches a generator's clock with the run's. */
    private static final int CLOCK_ROUNDS = 32;

    private static final long TOLERATED_CLOCK_ERROR = Duration.ofMillis(5).toNanos();

    /** Confirmations wait for the slowest generator, so this bounds their memory. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    private enum State {
        ABSENT,
        MATCHING_CLOCKS,
        READY,
        WORKING,
        GONE
    }

    private final Backend backend;
    private final Audit audit;
    private final Recorder recorder;
    private final Clock clock;
    private final Consumer<String> failure;
    private final boolean severalSites;
    private final List<Other> others;
    private final Merge merge;

    private Directive.@Nullable Place place;
    private Directive.@Nullable Course course;
    private long overflowed;

    Generators(
            ExperimentPlan plan,
            Backend backend,
            Audit audit,
            Recorder recorder,
            Clock clock,
            Consumer<String> failure) {
        this.backend = backend;
        this.audit = audit;
        this.recorder = recorder;
        this.clock = clock;
        this.failure = failure;
        severalSites = plan.network().regions().sites() > 1;
        others = IntStream.range(1, plan.workload().generators())
                .mapToObj(Other::new)
                .toList();
        merge = new Merge(plan.workload().generators());
    }

    /** From then on no process may join. */
    public boolean haveStarted() {
        return course != null;
    }

    /** A process of this generator awaits directives. An earlier one has been {@link #lost}. */
    public void connected(int generator) {
        others.get(generator - 1).connected();
    }

    public void take(int generator, Dispatch.Parcel parcel) {
        parcel.dispatches().forEach(others.get(generator - 1)::take);
    }

    /** Once the load has started this fails the run, since nobody knows what else the generator did. */
    public void lost(int generator, String cause) {
        others.get(generator - 1).lose(cause);
    }

    /** Where the run's own generator, and its ticks, go. */
    Load.Books own() {
        return new Load.Books() {
            @Override
            public void record(RunEvent event) {
                if (!others.isEmpty() && event instanceof RunEvent.Confirmed confirmed) {
                    merge.add(0, confirmed.atNs(), event);
                } else if (!others.isEmpty() && event instanceof RunEvent.Tick(long at)) {
                    merge.add(0, at, event);
                } else {
                    recorder.record(event);
                }
            }

            @Override
            public void sent(long sequence, long requestsHash) {
                audit.sent(new BundleId(0, sequence), requestsHash);
            }

            @Override
            public void accepted(long sequence, long repliesHash) {
                audit.accepted(new BundleId(0, sequence), repliesHash);
            }

            @Override
            public void clientSaw(String anomaly) {
                audit.clientSaw(anomaly);
            }
        };
    }

    boolean areSeveral() {
        return !others.isEmpty();
    }

    void configure(Topology topology) {
        if (severalSites) {
            var next = new Directive.Place(topology.links());
            place = next;
            others.forEach(other -> other.direct(next));
        }
    }

    boolean areReady() {
        return others.stream().allMatch(other -> other.state == State.READY);
    }

    /** Tells the others what has changed, and records what is certain by now. For each turn once the clock runs. */
    void follow(long clockAtZero, Directive.Course next, long now) {
        if (!next.equals(course)) {
            course = next;
            others.forEach(other -> other.follow(clockAtZero, next));
        }
        for (Other other : others) {
            if (other.state == State.WORKING && clock.nanoTime() - other.heardAt > LONGEST_SILENCE.toNanos()) {
                other.lose("it said nothing for " + Quantities.formatDuration(LONGEST_SILENCE));
            }
        }
        merge.reach(0, now);
        release();
    }

    private void release() {
        merge.release(event -> {
            // A generator may hear late that the run waits no longer.
            if (!(event instanceof RunEvent.Confirmed confirmed
                    && course != null
                    && confirmed.atNs() > course.drainEnd())) {
                recorder.record(event);
            }
        });
    }

    /** Whether the others have had all their requests confirmed, and every confirmation is recorded. */
    boolean areDrained() {
        return merge.isEmpty() && others.stream().allMatch(other -> other.drained);
    }

    boolean areFinished() {
        return others.stream().noneMatch(other -> other.state == State.WORKING);
    }

    /** Records the rest. Returns how many messages the others' links dropped. */
    long close() {
        others.forEach(other -> other.lose("it did not hand in its last requests"));
        merge.reach(0, Node.NEVER);
        release();
        return overflowed;
    }

    private final class Other {
        final int id;
        final Map<Long, long[]> unconfirmed = new HashMap<>();
        State state = State.ABSENT;
        int rounds;
        long fastestRound;

        /** By how much its clock is ahead of the run's. */
        long lead;

        long heardAt;
        boolean drained;

        Other(int id) {
            this.id = id;
        }

        void direct(Directive directive) {
            if (state != State.ABSENT && state != State.GONE) {
                backend.direct(id, directive);
            }
        }

        void connected() {
            state = State.MATCHING_CLOCKS;
            rounds = 0;
            fastestRound = Long.MAX_VALUE;
            if (place != null) {
                direct(place);
            }
            askTime();
        }

        void askTime() {
            direct(new Directive.TellTime(clock.nanoTime()));
        }

        /** An answer may be left over from an earlier connection. */
        void told(long askedAt, long itsClock) {
            if (state != State.MATCHING_CLOCKS) {
                return;
            }
            long round = clock.nanoTime() - askedAt;
            if (round < fastestRound) {
                fastestRound = round;
                lead = itsClock - (askedAt + round / 2);
            }
            if (++rounds < CLOCK_ROUNDS) {
                askTime();
            } else {
                state = State.READY;
            }
        }

        void follow(long clockAtZero, Directive.Course next) {
            if (state == State.READY) {
                state = State.WORKING;
                heardAt = clock.nanoTime();
                warnOfClockError();
            }
            if (state == State.WORKING) {
                direct(new Directive.Follow(clockAtZero + lead, next));
            } else {
                // It is lost, or the run has ended while it waited for this generator.
                leave();
            }
        }

        void warnOfClockError() {
            if (fastestRound / 2 > TOLERATED_CLOCK_ERROR) {
                recorder.record(new RunEvent.Warning("The times of load generator " + id + " may be shifted by up to "
                        + Math.ceilDiv(fastestRound / 2, 1_000_000)
                        + " ms. That blurs stalls and the timeline, but no latency."));
            }
        }

        void take(Dispatch dispatch) {
            if (state == State.ABSENT || state == State.GONE) {
                return;
            }
            switch (dispatch) {
                case Dispatch.Time(long askedAt, long itsClock) -> told(askedAt, itsClock);
                case Dispatch.Sent(long sequence, long hash) -> audit.sent(new BundleId(id, sequence), hash);
                case Dispatch.Offered offered -> record(offered);
                case Dispatch.Accepted(long sequence, long hash) -> audit.accepted(new BundleId(id, sequence), hash);
                case Dispatch.Confirmed(long first, long at) ->
                    merge.add(
                            id,
                            at,
                            new RunEvent.Confirmed(first, Objects.requireNonNull(unconfirmed.remove(first)), at));
                case Dispatch.ClientSaw(String anomaly) -> audit.clientSaw(anomaly);
                case Dispatch.ClientFailed(String stackTrace) ->
                    failure.accept("A client of load generator " + id + " failed:\n" + stackTrace);
                case Dispatch.Through(long time, boolean isDrained) -> {
                    merge.reach(id, time);
                    drained = isDrained;
                    heardAt = clock.nanoTime();
                }
                case Dispatch.Finished(long dropped) -> {
                    overflowed += dropped;
                    leave();
                }
            }
        }

        void record(Dispatch.Offered offered) {
            long[] intended = new long[offered.intended().length() / Long.BYTES];
            ByteBuffer.wrap(offered.intended().toArray()).asLongBuffer().get(intended);
            if (offered.sent() != RunEvent.Offered.NEVER_SENT) {
                unconfirmed.put(offered.firstRequest(), intended);
            }
            recorder.record(new RunEvent.Offered(
                    offered.firstRequest(), intended, offered.sent(), offered.heldBack(), offered.site()));
        }

        void lose(String cause) {
            if (state == State.WORKING) {
                leave();
                recorder.record(new RunEvent.GeneratorLost(id));
                failure.accept(
                        "Load generator " + id + " was lost, and with it a part of the requests: " + cause + ".");
            } else if (state != State.GONE) {
                state = State.ABSENT;
            }
        }

        void leave() {
            state = State.GONE;
            drained = true;
            merge.reach(id, Node.NEVER);
        }
    }
}

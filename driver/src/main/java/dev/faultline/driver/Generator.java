package dev.faultline.driver;

import dev.faultline.api.Bytes;
import dev.faultline.core.Clock;
import dev.faultline.core.Deployment;
import dev.faultline.core.Node;
import dev.faultline.core.Report;
import dev.faultline.core.Wire;
import dev.faultline.core.crypto.Crypto;
import dev.faultline.driver.faults.Topology;
import dev.faultline.model.status.Progress.Stage;
import dev.faultline.results.RunEvent;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A load generator beside the one in {@link Run}, as a node of its own. It times its requests on its own clock, and
 * sends the run all that it does. One thread owns it, and ends a turn after each call.
 */
public final class Generator implements Node {
    private static final long PARCEL_PERIOD = Duration.ofMillis(10).toNanos();

    /** Keeps a parcel of a long backlog far below the size of a message. */
    private static final int PARCEL_BYTES = 1 << 20;

    private final Clock clock;
    private final LongSupplier overflowed;
    private final Consumer<Dispatch.Parcel> run;
    private final Load load;
    private final List<Dispatch> waiting = new ArrayList<>();
    private final long start;

    private Directive.@Nullable Follow orders;
    private long waitingBytes;
    private long parcelDue = Long.MIN_VALUE;
    private boolean failed;
    private boolean finished;

    /** @param overflowed counts the messages that the wire has dropped */
    public Generator(
            Deployment deployment,
            int self,
            Wire wire,
            LongSupplier overflowed,
            Crypto crypto,
            Clock clock,
            Consumer<Dispatch.Parcel> run) {
        this.clock = clock;
        this.overflowed = overflowed;
        this.run = run;
        start = -deployment.plan().warmup().toNanos();
        load = new Load(deployment, self, wire, crypto, new Dispatcher(), this::now, (_, _) -> {});
    }

    /** The run's clock and this one are matched only so well, so time could else begin before the warm-up. */
    private long now() {
        return orders == null ? start : Math.max(start, clock.nanoTime() - orders.clockAtZero());
    }

    public void obey(Directive directive) {
        switch (directive) {
            case Directive.TellTime(long askedAt) ->
                run.accept(new Dispatch.Parcel(List.of(new Dispatch.Time(askedAt, clock.nanoTime()))));
            case Directive.Place(var links) -> load.sites().configure(new Topology(links, Set.of()));
            case Directive.Follow follow -> {
                orders = follow;
                load.edit(follow.course().workload(), now());
                load.generator().endAt(follow.course().loadEnd());
            }
        }
    }

    @Override
    public void receive(int from, ByteBuffer message) {
        long now = now();
        if (orders == null || finished || failed || now > orders.course().drainEnd()) {
            return;
        }
        try {
            load.sites().receive(from, message, now);
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    @Override
    public long endTurn() {
        if (orders == null || finished) {
            return NEVER;
        }
        Directive.Course course = orders.course();
        if (course.stage().compareTo(Stage.COLLECTING) >= 0) {
            finish();
            return NEVER;
        }
        long now = now();
        long deadline = work(now, course.drainEnd());
        if (now >= parcelDue) {
            waiting.add(new Dispatch.Through(
                    now, course.stage() == Stage.DRAINING && load.generator().isDrained()));
            send();
            parcelDue = now + PARCEL_PERIOD;
        }
        return Math.min(deadline, parcelDue) + orders.clockAtZero();
    }

    private long work(long now, long drainEnd) {
        try {
            return failed ? NEVER : load.work(now, drainEnd);
        } catch (RuntimeException | Error e) {
            fail(e);
            return NEVER;
        }
    }

    private void fail(Throwable cause) {
        failed = true;
        waiting.add(new Dispatch.ClientFailed(Report.Failed.of("client", cause).stackTrace()));
    }

    private void finish() {
        finished = true;
        load.generator().abandon();
        waiting.add(new Dispatch.Finished(overflowed.getAsLong() + load.sites().overflowed()));
        send();
    }

    private void send() {
        run.accept(new Dispatch.Parcel(List.copyOf(waiting)));
        waiting.clear();
        waitingBytes = 0;
    }

    private final class Dispatcher implements Load.Books {
        @Override
        public void record(RunEvent event) {
            switch (event) {
                case RunEvent.Offered(long first, long[] intended, long sent, boolean heldBack, int site) -> {
                    ByteBuffer times = ByteBuffer.allocate(Long.BYTES * intended.length);
                    times.asLongBuffer().put(intended);
                    waiting.add(new Dispatch.Offered(first, Bytes.wrap(times.array()), sent, heldBack, site));
                    waitingBytes += times.capacity();
                    if (waitingBytes > PARCEL_BYTES) {
                        send();
                    }
                }
                case RunEvent.Confirmed confirmed ->
                    waiting.add(new Dispatch.Confirmed(confirmed.firstRequest(), confirmed.atNs()));
                default -> throw new IllegalStateException("not from a load generator: " + event);
            }
        }

        @Override
        public void sent(long sequence, long requestsHash) {
            waiting.add(new Dispatch.Sent(sequence, requestsHash));
        }

        @Override
        public void accepted(long sequence, long repliesHash) {
            waiting.add(new Dispatch.Accepted(sequence, repliesHash));
        }

        @Override
        public void clientSaw(String anomaly) {
            waiting.add(new Dispatch.ClientSaw(anomaly));
        }
    }
}

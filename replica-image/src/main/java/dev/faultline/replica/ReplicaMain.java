package dev.faultline.replica;

import dev.faultline.core.Catalog;
import dev.faultline.core.Clock;
import dev.faultline.core.Conditions;
import dev.faultline.core.Report;
import dev.faultline.core.Watchdog;
import dev.faultline.core.crypto.RealCrypto;
import dev.faultline.core.host.HandlerTimes;
import dev.faultline.core.host.Platform;
import dev.faultline.core.host.Replica;
import dev.faultline.core.link.Prober;
import dev.faultline.core.pace.Tap;
import dev.faultline.model.Quantities;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.replica.control.Address;
import dev.faultline.replica.control.HeapKeeper;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import dev.faultline.replica.control.Setting;
import dev.faultline.transport.NodeLoop;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * One life of a replica, as its supervisor's child. Orders come on standard input, notices leave through the {@link
 * NoticeRing}, and standard output is only a log.
 */
public final class ReplicaMain {
    private static final long USAGE_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int TIMED_PER_SECOND = 8;
    private static final Duration START_LIMIT = Optional.ofNullable(System.getProperty("faultline.startLimit"))
            .map(Quantities::parseDuration)
            .orElse(Duration.ofMinutes(1));

    private final NoticeRing ring;
    private final NodeLoop loop;
    private final Prober prober;
    private final Replica replica;
    private final RealPace pace;
    private final HandlerTimes handlerTimes = new HandlerTimes(TIMED_PER_SECOND, System::nanoTime);
    private final int self;

    /** Arguments: the replica's id, its storage folder, and the address and port to listen on. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((_, error) -> die(error));
        HeapKeeper.startIfAsked();
        BlockingQueue<Order> orders = new ArrayBlockingQueue<>(4096);
        DataInputStream input = new DataInputStream(System.in);
        System.setIn(InputStream.nullInputStream());
        // On a thread of its own, so that an orphan ends even while a plug-in hangs.
        Thread.ofPlatform().daemon().name("orders").start(() -> read(input, orders));

        Order.Assign assign = (Order.Assign) orders.take();
        Order.Apply first = (Order.Apply) orders.take();
        new ReplicaMain(
                        Integer.parseInt(args[0]),
                        new Storage(Path.of(args[1])),
                        new Address(args[2], Integer.parseInt(args[3])),
                        assign.plan(),
                        first.conditions())
                .serve(orders);
    }

    private ReplicaMain(int self, Storage storage, Address address, ExperimentPlan plan, Conditions initial)
            throws IOException {
        this.self = self;
        byte[] secret = Setting.secret();
        Clock clock = Clock.system();
        ring = storage.openRing();
        loop = new NodeLoop(
                new NodeLoop.Settings(self, plan.lastNode(), secret, plan.seed(), Optional.of(address.socket())),
                clock);
        loop.configure(initial.links());
        prober = new Prober(self, plan.replicas(), loop.wire(), clock, trip -> tell(new Notice.Reports(List.of(trip))));
        var journal = new FileJournal(storage.journal(), FileJournal.SEGMENT_BYTES, plan.syncStorage(), clock);
        Platform platform = new Platform(
                clock,
                loop.wire(),
                journal,
                new RealCrypto(secret, plan.replicas()),
                reports -> tell(new Notice.Reports(reports)),
                handlerTimes);
        var tap = new Tap(platform);
        try (var _ = new Watchdog(START_LIMIT, this::reportStuck)) {
            replica = new Replica(Catalog.load(Setting.plugins()).deploy(plan), self, tap.platform(), initial);
        }
        Roots.expose(replica).ifPresent(symbols -> tell(new Notice.Reports(List.of(new Report.Declared(symbols)))));
        pace = new RealPace(
                replica,
                tap,
                plan.syncStorage() ? Optional.of(RealPace.syncOf(journal, loop)) : Optional.empty(),
                ring);
        pace.apply(initial);
        tell(new Notice.Listening(new Address(address.host(), loop.port())));
    }

    /** Fails the run, which would else wait for this replica for ever. */
    private void reportStuck(String stackTrace) {
        String cause = "It has not returned within " + Quantities.formatDuration(START_LIMIT) + ":\n" + stackTrace;
        System.err.println(cause);
        tell(new Notice.Reports(List.of(new Report.Failed("start", cause), new Report.Finished())));
    }

    private void serve(BlockingQueue<Order> orders) throws IOException, InterruptedException {
        loop.start(prober.before(pace), ReplicaMain::die);
        // The first report is the baseline for those that follow.
        long usageDue = System.nanoTime();
        while (true) {
            Order order = orders.poll(usageDue - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (order != null) {
                obey(order);
            } else {
                reportUsage();
                usageDue = System.nanoTime() + USAGE_PERIOD_NANOS;
            }
        }
    }

    private void obey(Order order) {
        switch (order) {
            case Order.Peers(var addresses) ->
                addresses.forEach((peer, address) -> {
                    if (peer != self) {
                        loop.setAddress(peer, address.socket());
                    }
                });
            case Order.Apply(var conditions) ->
                loop.execute(() -> {
                    loop.configure(conditions.links());
                    replica.apply(conditions);
                    pace.apply(conditions);
                });
            case Order.Finish _ ->
                loop.execute(() -> {
                    replica.finish();
                    pace.finish();
                });

            case Order.Inject _, Order.Shape _, Order.Direct _, Order.Assign _, Order.Dismiss _ ->
                throw new IllegalStateException("not for a replica: " + order);
        }
    }

    /** Measures on this thread, so that the loop does not wait for the kernel's accounts. */
    private void reportUsage() throws IOException {
        Footprint footprint = Footprint.measure();
        loop.execute(() -> {
            tell(new Notice.Reports(List.copyOf(handlerTimes.take())));
            var links = loop.counters();
            tell(new Notice.Reports(List.of(new Report.Usage(
                    footprint.cpuNanos(),
                    footprint.residentBytes(),
                    links.sentBytes(),
                    links.receivedBytes(),
                    links.overflowed() + pace.overflowed()))));
        });
    }

    private void tell(Notice notice) {
        ring.write(Notice.CODEC.encode(notice));
    }

    private static void read(DataInputStream input, BlockingQueue<Order> orders) {
        try {
            while (true) {
                byte[] message = new byte[input.readInt()];
                input.readFully(message);
                if (!orders.offer(Order.CODEC.decode(ByteBuffer.wrap(message)))) {
                    throw new IllegalStateException("the replica has stopped taking orders");
                }
            }
        } catch (IOException supervisorGone) {
            Runtime.getRuntime().halt(0);
        }
    }

    private static void die(Throwable error) {
        try {
            error.printStackTrace(System.err);
            // Once more, because the supervisor quotes the last lines as the cause.
            System.err.println("The replica ends: " + error);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}

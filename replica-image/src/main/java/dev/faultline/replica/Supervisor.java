package dev.faultline.replica;

import dev.faultline.core.Clock;
import dev.faultline.core.Conditions;
import dev.faultline.core.Report;
import dev.faultline.replica.control.Address;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a replica's process dead, frozen or alive as ordered, and passes orders down and notices up. It has one thread. */
final class Supervisor {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    // A fault counts as applied when its confirmation arrives, so that is looked for more often, for a while.
    private static final long EAGER_POLL_NANOS = TimeUnit.MICROSECONDS.toNanos(200);
    private static final long EAGER_SPAN_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    /** How Java spells an end by SIGKILL. */
    private static final int KILLED = 128 + 9;

    private final List<String> command;
    private final NoticeRing ring;
    private final ReplicaLog log;
    private final Consumer<Notice> uplink;
    private final Clock clock;
    private final BlockingQueue<Order> orders = new ArrayBlockingQueue<>(1024);
    private final Map<Integer, Address> peers = new HashMap<>();
    private final Restarts restarts = new Restarts();

    private Order.@Nullable Assign assignment;
    private @Nullable Conditions conditions;
    private @Nullable Child child;
    private Notice.@Nullable Listening listening;
    private Report.@Nullable InView view;
    private long eagerUntil;
    private boolean finishing;
    private boolean owesFinished;

    Supervisor(List<String> command, NoticeRing ring, ReplicaLog log, Consumer<Notice> uplink, Clock clock) {
        this.command = command;
        this.ring = ring;
        this.log = log;
        this.uplink = uplink;
        this.clock = clock;
    }

    /** For any thread. */
    void submit(Order order) throws InterruptedException {
        orders.put(order);
    }

    /** Returns when it has been dismissed, with the child gone. */
    void run() throws InterruptedException {
        try {
            Order order;
            do {
                order = orders.poll(
                        clock.nanoTime() < eagerUntil ? EAGER_POLL_NANOS : POLL_NANOS, TimeUnit.NANOSECONDS);
                watchChild();
                if (order != null) {
                    obey(order);
                }
                startIfDue();
                followPause();
            } while (!(order instanceof Order.Dismiss));
        } finally {
            if (child != null) {
                child.kill();
                bury(child);
            }
        }
        uplink.accept(new Notice.Goodbye());
    }

    private void obey(Order order) throws InterruptedException {
        switch (order) {
            case Order.Assign assign -> {
                assignment = assign;
                // The orchestrator forgets these when a connection breaks.
                if (listening != null) {
                    uplink.accept(listening);
                }
                if (view != null) {
                    report(view);
                }
            }
            case Order.Peers update -> {
                peers.putAll(update.addresses());
                passDown(update);
            }
            case Order.Apply apply -> apply(apply);
            case Order.Finish finish -> {
                finishing = true;
                owesFinished = true;
                followPause();
                passDown(finish);
                answerFinishIfChildless();
            }
            case Order.Dismiss _ -> finishing = true;
            case Order.Inject _, Order.Shape _, Order.Direct _ ->
                throw new IllegalStateException("not for a supervisor: " + order);
        }
    }

    private void apply(Order.Apply order) throws InterruptedException {
        Conditions next = order.conditions();
        // More wipes without a stop means that the order to stop was missed while the connection was down.
        boolean mustDie = next.down() || (conditions != null && next.wipes() > conditions.wipes());
        boolean wasDown = conditions != null && conditions.down();
        conditions = next;
        if (child != null && mustDie) {
            child.kill();
        }
        if (next.down()) {
            // Before the wait for its end: a killed JVM does nothing more, but takes a while to be torn down.
            report(new Report.Applied(next.version()));
        }
        if (child != null && mustDie) {
            Exit exit = bury(child);
            // Any other status means that it had died by itself a moment earlier.
            announce(exit, exit.status() == KILLED);
        } else if (next.down() && !wasDown) {
            report(new Report.Exited(true, "it was not running"));
        }
        if (child != null && !followPause()) {
            if (child.freezer().isFrozen()) {
                report(new Report.Applied(next.version()));
            } else {
                passDown(order);
            }
        }
    }

    /**
     * Freezes or thaws the child, and returns whether it did. One that is still starting is let finish, since the run
     * waits for that; its own conditions keep it from doing more.
     */
    private boolean followPause() {
        if (child == null || conditions == null) {
            return false;
        }
        boolean paused = conditions.ailments().paused() && restarts.hasStarted() && !finishing;
        if (paused == child.freezer().isFrozen()) {
            return false;
        }
        if (paused) {
            ring.demandVersion(conditions.version());
            child.freezer().setFrozen(true);
            report(new Report.Applied(conditions.version()));
        } else {
            child.freezer().setFrozen(false);
            passDown(new Order.Apply(conditions));
            passDown(new Order.Peers(peers));
        }
        log.note(paused ? "stopped by a pause fault" : "continued");
        return true;
    }

    private void startIfDue() {
        if (child != null || finishing || assignment == null || conditions == null) {
            return;
        }
        if (conditions.down() || !restarts.mayStart(clock.nanoTime())) {
            return;
        }
        ring.reset();
        try {
            child = new Child(command, log);
        } catch (IOException e) {
            giveUp(String.valueOf(e.getMessage()));
            return;
        }
        restarts.launched();
        child.send(assignment);
        child.send(new Order.Apply(conditions));
        child.send(new Order.Peers(peers));
        report(new Report.Applied(conditions.version()));
        log.note("started process " + child.pid());
    }

    private void watchChild() throws InterruptedException {
        if (child == null) {
            return;
        }
        if (child.isAlive()) {
            passUp();
            return;
        }
        Exit exit = bury(child);
        announce(exit, false);
        restarts.exited(clock.nanoTime());
        if (restarts.hopeless()) {
            giveUp(exit.describe());
        }
    }

    private record Exit(int status, String lastLines) {
        String describe() {
            return "exit status " + status + (lastLines.isEmpty() ? "" : ", after printing:\n" + lastLines);
        }
    }

    /** Waits until the child is gone, and passes on all that it reported. */
    private Exit bury(Child dying) throws InterruptedException {
        int status = dying.awaitExit();
        passUp();
        child = null;
        listening = null;
        view = null;
        return new Exit(status, log.takeLastLines());
    }

    private void announce(Exit exit, boolean planned) {
        log.note(planned ? "killed by a crash fault" : "the process exited with status " + exit.status());
        report(new Report.Exited(planned, planned ? "SIGKILL" : exit.describe()));
        answerFinishIfChildless();
    }

    private void giveUp(String cause) {
        finishing = true;
        uplink.accept(new Notice.CannotStart(cause));
    }

    private void answerFinishIfChildless() {
        if (child == null && owesFinished) {
            owesFinished = false;
            report(new Report.Finished());
        }
    }

    /** A frozen child would let orders pile up, so it gets the latest of each when it thaws. */
    private void passDown(Order order) {
        if (child != null && !child.freezer().isFrozen()) {
            child.send(order);
            if (order instanceof Order.Apply) {
                eagerUntil = clock.nanoTime() + EAGER_SPAN_NANOS;
            }
        }
    }

    /** Joins the reports of many turns, so that the orchestrator wakes once for all of them. */
    private void passUp() {
        List<Report> joined = new ArrayList<>();
        for (ByteBuffer message : ring.drain()) {
            switch (Notice.CODEC.decode(message)) {
                case Notice.Reports(var reports) -> joined.addAll(reports);
                case Notice.Listening notice -> {
                    listening = notice;
                    uplink.accept(notice);
                }
                case Notice other -> throw new IllegalStateException("not from a replica: " + other);
            }
        }
        if (!joined.isEmpty()) {
            joined.forEach(this::observe);
            uplink.accept(new Notice.Reports(joined));
        }
    }

    private void observe(Report report) {
        switch (report) {
            case Report.Started _ -> restarts.started(clock.nanoTime());
            case Report.Applied(long version)
            when conditions != null && version == conditions.version() -> eagerUntil = 0;
            case Report.InView entered -> view = entered;
            case Report.Finished _ -> owesFinished = false;
            default -> {}
        }
    }

    private void report(Report report) {
        uplink.accept(new Notice.Reports(List.of(report)));
    }
}

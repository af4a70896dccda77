package dev.faultline.simulator;

import dev.faultline.core.Clock;
import dev.faultline.core.Conditions;
import dev.faultline.core.Deployment;
import dev.faultline.core.Node;
import dev.faultline.core.Report;
import dev.faultline.core.codec.Pieces;
import dev.faultline.core.host.DeclaredState;
import dev.faultline.core.host.Platform;
import dev.faultline.core.host.Replica;
import dev.faultline.core.link.Prober;
import dev.faultline.core.pace.Pacer;
import dev.faultline.core.pace.Sync;
import dev.faultline.core.pace.Tap;
import dev.faultline.core.storage.Journal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * One life of a replica. A turn takes the time that it is charged, and what it sends leaves when that has passed; what
 * arrives meanwhile waits for the next turn.
 */
final class SimulatedProcess {
    private static final long USAGE_PERIOD = Duration.ofSeconds(1).toNanos();

    /** A real turn reads a bounded amount too, so timers still run under overload. */
    private static final int MAX_MESSAGES_PER_TURN = 256;

    @SuppressWarnings("ArrayRecordComponent") // Letters are never compared.
    private record Letter(int peer, byte[] message) {}

    private final World world;
    private final Agenda agenda;
    private final Uplink uplink;
    private final Consumer<Report> driver;
    private final Agenda.Alarm alarm;
    private final Prober prober;
    private final Agenda.Alarm probing;
    private final Runnable turnEnd = this::endTurn;
    private final Replica replica;
    private final Pacer pacer;
    private final Deque<Transit.Parcel> inbox = new ArrayDeque<>();
    private final List<Letter> outbox = new ArrayList<>();
    private final List<Report> reports = new ArrayList<>();
    private final Deque<Runnable> orders = new ArrayDeque<>();

    private boolean alive = true;
    private boolean busy;
    private long turnCost;
    private long idleSince;
    private long deadline;
    private long cpu;
    private long sentBytes;
    private long receivedBytes;
    private long nextUsage;

    SimulatedProcess(World world, int self, Conditions initial, Journal disk, Uplink uplink, Consumer<Report> driver) {
        Deployment deployment = world.deployment();
        this.world = world;
        agenda = world.agenda();
        this.uplink = uplink;
        this.driver = driver;
        alarm = agenda.alarm(this::runTurn);
        uplink.configure(initial.links());
        prober = new Prober(self, deployment.probedReplicas(), uplink, agenda, driver::accept);
        probing = agenda.alarm(this::probe);
        probe();
        Clock clock = () -> agenda.nanoTime() + turnCost;
        var platform = new Platform(
                clock,
                this::send,
                new ChargedJournal(disk),
                new TokenCrypto(deployment.plan().seed(), this::chargeSignature),
                this::report,
                new NodeSteps(world, self, clock, this::charge));
        var tap = new Tap(platform);
        replica = new Replica(deployment, self, tap.platform(), initial);
        Sync sync = done -> agenda.at(clock.nanoTime() + Costs.SYNC, () -> order(done));
        pacer = new Pacer(
                new ChargedReplica(),
                tap,
                () -> cpu + turnCost,
                deployment.plan().syncStorage() ? Optional.of(sync) : Optional.empty());
        pacer.apply(initial.ailments());
        idleSince = agenda.nanoTime();
        nextUsage = agenda.nanoTime();
        alarm.ringBy(nextUsage);
    }

    /** Probes take no turn, so that they cost the replica nothing. */
    void receive(Transit.Parcel parcel) {
        if (!prober.take(parcel.from(), ByteBuffer.wrap(parcel.message()))) {
            inbox.addLast(parcel);
            wake();
        }
    }

    private void probe() {
        if (alive) {
            probing.ringBy(prober.work());
        }
    }

    void apply(Conditions conditions) {
        order(() -> {
            uplink.configure(conditions.links());
            replica.apply(conditions);
            pacer.apply(conditions.ailments());
        });
    }

    void finish() {
        order(() -> {
            replica.finish();
            pacer.finish();
        });
    }

    Optional<DeclaredState> declaredState() {
        return replica.declaredState();
    }

    void kill() {
        alive = false;
        uplink.close();
    }

    private void order(Runnable order) {
        orders.addLast(order);
        wake();
    }

    private void wake() {
        if (!busy) {
            alarm.ringBy(agenda.nanoTime());
        }
    }

    private void runTurn() {
        if (!alive || busy) {
            return;
        }
        if (!inbox.isEmpty() && agenda.nanoTime() - idleSince >= Costs.COLD_AFTER) {
            charge(Costs.COLD_TURN);
        }
        while (!orders.isEmpty()) {
            orders.removeFirst().run();
        }
        for (int handled = 0; handled < MAX_MESSAGES_PER_TURN && !inbox.isEmpty(); handled++) {
            Transit.Parcel parcel = inbox.removeFirst();
            receivedBytes += parcel.message().length;
            pacer.receive(parcel.from(), parcel.message());
        }
        deadline = pacer.endTurn();
        busy = true;
        // No turn is free, or a timer that is always due would stop time.
        agenda.at(agenda.nanoTime() + Math.max(turnCost, Costs.TURN), turnEnd);
    }

    private void endTurn() {
        if (!alive) {
            return;
        }
        cpu += turnCost;
        turnCost = 0;
        idleSince = agenda.nanoTime();
        busy = false;
        reports.forEach(driver);
        reports.clear();
        for (Letter letter : outbox) {
            uplink.send(letter.peer(), letter.message());
        }
        outbox.clear();
        if (agenda.nanoTime() >= nextUsage) {
            nextUsage = agenda.nanoTime() + USAGE_PERIOD;
            driver.accept(new Report.Usage(
                    cpu, Optional.empty(), sentBytes, receivedBytes, uplink.overflowed() + pacer.overflowed()));
        }
        alarm.ringBy(inbox.isEmpty() && orders.isEmpty() ? Math.min(deadline, nextUsage) : agenda.nanoTime());
    }

    private void send(int to, byte[] message) {
        sentBytes += message.length;
        charge(Costs.MESSAGE + Costs.BYTE * message.length);
        outbox.add(new Letter(to, message));
    }

    private void report(List<Report> ofTurn) {
        for (Report report : ofTurn) {
            if (report instanceof Report.Delivered delivered) {
                charge(Costs.REQUEST * delivered.executed());
            }
            reports.add(report);
        }
    }

    private void chargeSignature(long nanos) {
        if (!world.steps().coversSignatures()) {
            charge(nanos);
        }
    }

    private void charge(long nanos) {
        turnCost += nanos;
    }

    /** Charges a message when it is handled, however long it has waited. */
    private final class ChargedReplica implements Node {
        @Override
        @SuppressWarnings("ByteBufferBackingArray") // The pacer wraps the very array that arrived.
        public void receive(int from, ByteBuffer message) {
            charge(Costs.MESSAGE + Costs.BYTE * message.remaining());
            world.steps().arriving(message.array());
            replica.receive(from, message);
        }

        @Override
        public long endTurn() {
            return replica.endTurn();
        }
    }

    private final class ChargedJournal implements Journal {
        private final Journal disk;

        ChargedJournal(Journal disk) {
            this.disk = disk;
        }

        @Override
        public void replay(ObjIntConsumer<ByteBuffer> reader) {
            disk.replay((entry, segment) -> {
                charge(Costs.BYTE * entry.remaining());
                reader.accept(entry, segment);
            });
        }

        @Override
        public int append(Pieces entry) {
            charge(Costs.STORAGE_WRITE + Costs.BYTE * entry.length());
            return disk.append(entry);
        }

        @Override
        public void dropBelow(int segment) {
            disk.dropBelow(segment);
        }
    }
}

package dev.faultline.orchestrator;

import dev.faultline.core.Conditions;
import dev.faultline.core.Report;
import dev.faultline.core.Wire;
import dev.faultline.core.crypto.Crypto;
import dev.faultline.core.memory.Shot;
import dev.faultline.driver.Backend;
import dev.faultline.driver.Directive;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.replica.control.Address;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import dev.faultline.transport.NodeLoop;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The replicas' supervisors, as a run's backend. It keeps what each must be told, and tells it all again on every new
 * connection. The load generator's thread owns it.
 */
final class Fleet implements Backend {
    /** What the fleet tells its run. */
    interface Listener {
        void report(int replica, Report report);

        /** The replica's storage is gone, and its trusted counter with it. */
        void replaced(int replica);

        void fail(String cause);
    }

    /** One replica's place, which outlives its supervisors and their connections. */
    private static final class Seat {
        final Set<Long> incarnations = new HashSet<>();

        Notice.@Nullable Hello latest;

        @Nullable
        Contact contact;

        @Nullable
        Conditions conditions;

        boolean owesFinished;

        /** Whether this contact has been told where its peers are, which waits until the links are shaped. */
        boolean linked;

        @Nullable
        Address unpublished;

        /** The version that the replica has confirmed, and the one that the run has heard of. */
        long applied;

        long reported;
    }

    private final ExperimentPlan plan;
    private final NodeLoop loop;
    private final Crypto crypto;
    private final Listener run;
    private final List<Seat> seats;
    private final Injectors injectors;
    private final GeneratorSeats generators;
    private final Map<Integer, Address> addresses = new TreeMap<>();
    private final LinkEngine engine;
    private boolean ending;
    private boolean collecting;

    Fleet(ExperimentPlan plan, NodeLoop loop, Crypto crypto, LinkEngine engine, Listener run) {
        this.engine = engine;
        this.crypto = crypto;
        this.plan = plan;
        this.loop = loop;
        this.run = run;
        seats = Stream.generate(Seat::new).limit(plan.replicas()).toList();
        generators = new GeneratorSeats(plan);
        injectors = new Injectors(
                plan.replicas(), plan.vmi(), (replica, answer) -> loop.execute(() -> run.report(replica, answer)));
    }

    GeneratorSeats generators() {
        return generators;
    }

    boolean isEnding() {
        return ending;
    }

    Injectors injectors() {
        return injectors;
    }

    @Override
    public Wire wire() {
        return loop.wire();
    }

    @Override
    public long overflowed() {
        return loop.counters().overflowed();
    }

    @Override
    public boolean isRealTime() {
        return true;
    }

    @Override
    public Crypto crypto() {
        return crypto;
    }

    @Override
    public void apply(int node, Conditions whole) {
        Conditions conditions = engine.take(node, whole);
        if (node == seats.size()) {
            loop.configure(conditions.links());
            generators.apply(conditions);
            return;
        }
        Seat seat = seats.get(node);
        seat.conditions = conditions;
        if (seat.contact != null) {
            seat.contact.send(new Order.Apply(conditions));
        }
    }

    @Override
    public void direct(int generator, Directive directive) {
        generators.direct(generator, directive);
    }

    @Override
    public void inject(int replica, Shot shot) {
        injectors.inject(replica, shot);
    }

    @Override
    public void finish(int replica) {
        ending = true;
        collecting = true;
        Seat seat = seats.get(replica);
        if (seat.contact == null) {
            loop.execute(() -> run.report(replica, new Report.Finished()));
        } else {
            seat.owesFinished = true;
            seat.contact.send(new Order.Finish());
        }
    }

    /** The run is about to end, so supervisors whose pods are terminated must stay for their last evidence. */
    void holdTerminations() {
        ending = true;
    }

    void connected(Contact contact) {
        Seat seat = seats.get(contact.replica());
        Notice.Hello hello = contact.hello();
        // A replaced pod that still runs must not take the seat back.
        boolean superseded = !seat.incarnations.add(hello.incarnation()) && !hello.equals(seat.latest);
        if (superseded || collecting) {
            contact.send(new Order.Dismiss());
            return;
        }
        if (seat.contact != null) {
            seat.contact.close();
            lost(seat.contact, "a new connection took its place");
        }
        if (seat.latest != null && !seat.latest.storage().equals(hello.storage())) {
            // This changes the conditions, so it comes before the replica may start.
            run.replaced(contact.replica());
        }
        seat.latest = hello;
        seat.contact = contact;
        seat.linked = false;
        seat.unpublished = null;
        contact.send(new Order.Assign(plan));
        link(contact.replica());
        if (seat.conditions != null) {
            contact.send(new Order.Apply(seat.conditions));
        }
    }

    void heard(Contact contact, Notice notice) {
        int replica = contact.replica();
        Seat seat = seats.get(replica);
        if (!contact.equals(seat.contact)) {
            return;
        }
        switch (notice) {
            case Notice.Reports(var news) -> {
                for (Report report : news) {
                    injectors.observe(replica, report);
                    seat.owesFinished &= !(report instanceof Report.Finished);
                    if (report instanceof Report.Applied(long version)) {
                        seat.applied = version;
                        confirm(replica);
                    } else {
                        run.report(replica, report);
                    }
                }
            }
            case Notice.Listening(var address) -> {
                seat.unpublished = address;
                link(replica);
            }
            case Notice.CannotStart(var cause) -> run.fail("Replica " + replica + " cannot start: " + cause);
            case Notice.Terminating _ -> {
                if (!ending) {
                    contact.send(new Order.Dismiss());
                }
            }
            case Notice.Goodbye _ -> vacate(replica, new Report.Exited(false, "its pod was terminated"));
            case Notice.Hello _, Notice.Log _, Notice.Shaped _, Notice.CannotShape _, Notice.Parcel _ -> {}
        }
    }

    void lost(Contact contact, String cause) {
        if (contact.equals(seats.get(contact.replica()).contact)) {
            vacate(contact.replica(), new Report.Unreachable("the connection to its supervisor broke: " + cause));
        }
    }

    /** The replicas whose supervisors are not connected. */
    List<Integer> absent() {
        return IntStream.range(0, seats.size())
                .filter(replica -> seats.get(replica).contact == null)
                .boxed()
                .toList();
    }

    /** Does what has waited for the engine. */
    void engineProgressed() {
        for (int replica = 0; replica < seats.size(); replica++) {
            link(replica);
            confirm(replica);
        }
    }

    /** Conditions are in force when both the replica and the engine have them. */
    private void confirm(int replica) {
        Seat seat = seats.get(replica);
        long version = Math.min(seat.applied, engine.inForce(replica));
        if (version > seat.reported) {
            seat.reported = version;
            run.report(replica, new Report.Applied(version));
        }
    }

    /** Lets a replica and its peers dial each other, but not before the engine shapes those links. */
    private void link(int replica) {
        Seat seat = seats.get(replica);
        Address address = seat.unpublished;
        if (seat.contact == null
                || (seat.linked && address == null)
                || !engine.covers(replica, Optional.ofNullable(address).map(Address::host))) {
            return;
        }
        if (!seat.linked) {
            seat.linked = true;
            seat.contact.send(new Order.Peers(addresses));
        }
        if (address != null) {
            seat.unpublished = null;
            publish(replica, address);
        }
    }

    private void publish(int replica, Address address) {
        addresses.put(replica, address);
        loop.setAddress(replica, address.socket());
        generators.publish(replica, address);
        for (Seat seat : seats) {
            if (seat.contact != null && seat.linked) {
                seat.contact.send(new Order.Peers(Map.of(replica, address)));
            }
        }
    }

    private void vacate(int replica, Report why) {
        Seat seat = seats.get(replica);
        seat.contact = null;
        run.report(replica, why);
        if (seat.owesFinished) {
            seat.owesFinished = false;
            run.report(replica, new Report.Finished());
        }
    }
}

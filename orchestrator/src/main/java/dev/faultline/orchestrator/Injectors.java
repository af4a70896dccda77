package dev.faultline.orchestrator;

import dev.faultline.core.Report;
import dev.faultline.core.memory.Shot;
import dev.faultline.core.memory.SymbolMap;
import dev.faultline.replica.InjectorMain;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connections of the replicas' injectors. The load generator's thread owns it. */
final class Injectors {
    private static final String NO_SIDECAR =
            "its pod has no VMI sidecar; set spec.vmi.enabled to true before the run starts";

    private static final class Seat {
        /** Shots wait here until the injector has connected. */
        final List<Shot> waiting = new ArrayList<>();

        final SequencedMap<Integer, Shot> unanswered = new LinkedHashMap<>();

        @Nullable
        Contact contact;

        @Nullable
        SymbolMap symbols;

        boolean hasCalled;
    }

    private final List<Seat> seats;
    private final BiConsumer<Integer, Report> run;
    private boolean expected;

    /** @param run takes a replica's id and an answer, and must pass that on only after the present call */
    Injectors(int replicas, boolean expected, BiConsumer<Integer, Report> run) {
        seats = Stream.generate(Seat::new).limit(replicas).toList();
        this.expected = expected;
        this.run = run;
    }

    /** Injectors have been started, although the plan asked for none. */
    void expect() {
        expected = true;
    }

    /** For any thread. */
    boolean owns(Contact contact) {
        return replicaOf(contact) >= 0 && replicaOf(contact) < seats.size();
    }

    private static int replicaOf(Contact contact) {
        return contact.replica() - InjectorMain.FIRST_ID;
    }

    /** Takes each of a replica's own reports. */
    void observe(int replica, Report report) {
        if (report instanceof Report.Declared(SymbolMap symbols)) {
            seats.get(replica).symbols = symbols;
        }
    }

    void inject(int replica, Shot shot) {
        Seat seat = seats.get(replica);
        if (!expected || seat.symbols == null) {
            run.accept(
                    replica,
                    new Report.NotInjected(shot.id(), expected ? "it has published no symbol map" : NO_SIDECAR));
        } else if (seat.contact == null) {
            seat.waiting.add(shot);
        } else {
            seat.unanswered.put(shot.id(), shot);
            seat.contact.send(new Order.Inject(shot, seat.symbols));
        }
    }

    void connected(Contact contact) {
        Seat seat = seats.get(replicaOf(contact));
        if (seat.contact != null) {
            seat.contact.close();
            lost(seat.contact);
        }
        if (seat.hasCalled) {
            run.accept(replicaOf(contact), new Report.SidecarRestarted("vmi"));
        }
        seat.hasCalled = true;
        seat.contact = contact;
        seat.waiting.forEach(shot -> inject(replicaOf(contact), shot));
        seat.waiting.clear();
    }

    void heard(Contact contact, Notice notice) {
        if (notice instanceof Notice.Reports(var reports)) {
            for (Report report : reports) {
                if (report instanceof Report.OfShot answer
                        && seats.get(replicaOf(contact)).unanswered.remove(answer.shot()) != null) {
                    run.accept(replicaOf(contact), answer);
                }
            }
        }
    }

    /** Nothing is sent again: a second flip would undo the first. */
    void lost(Contact contact) {
        Seat seat = seats.get(replicaOf(contact));
        if (contact.equals(seat.contact)) {
            seat.contact = null;
            for (Shot shot : seat.unanswered.values()) {
                String reason =
                        "the connection to its injector broke" + (shot.writes() ? ", before or after the write" : "");
                run.accept(replicaOf(contact), new Report.NotInjected(shot.id(), reason));
            }
            seat.unanswered.clear();
        }
    }
}

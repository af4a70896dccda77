package dev.faultline.simulator;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/** The messages that have left their links. All take equally long, so they need no sorting and one alarm. */
final class Transit {
    @SuppressWarnings("ArrayRecordComponent") // Parcels are never compared.
    record Parcel(long arrival, int from, int to, byte[] message) {}

    private final Agenda agenda;
    private final Consumer<Parcel> destination;
    private final Agenda.Alarm alarm;
    private final Queue<Parcel> parcels = new ArrayDeque<>();

    Transit(Agenda agenda, Consumer<Parcel> destination) {
        this.agenda = agenda;
        this.destination = destination;
        alarm = agenda.alarm(this::deliver);
    }

    void send(int from, int to, byte[] message) {
        long arrival = agenda.nanoTime() + Costs.LINK;
        parcels.add(new Parcel(arrival, from, to, message));
        alarm.ringBy(arrival);
    }

    private void deliver() {
        for (Parcel next = parcels.peek(); next != null; next = parcels.peek()) {
            if (next.arrival() > agenda.nanoTime()) {
                alarm.ringBy(next.arrival());
                return;
            }
            destination.accept(parcels.remove());
        }
    }
}

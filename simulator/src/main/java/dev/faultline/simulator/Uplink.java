package dev.faultline.simulator;

import dev.faultline.core.Conditions;
import dev.faultline.core.Node;
import dev.faultline.core.Wire;
import dev.faultline.core.link.Links;
import java.util.List;

/** A simulated node's outgoing links: the link model that real nodes use, and then the least delay of any link. */
final class Uplink implements Wire {

    private final Links links;
    private final Agenda.Alarm alarm;
    private boolean closed;

    Uplink(World world, int self, long seed, Transit transit) {
        Agenda agenda = world.agenda();
        links = new Links(
                self, seed, world.deployment().randomness(), agenda, (to, message) -> transit.send(self, to, message));
        alarm = agenda.alarm(this::release);
    }

    void configure(List<Conditions.Outgoing> outgoing) {
        links.configure(outgoing);
        release();
    }

    @Override
    public void send(int to, byte[] message) {
        links.send(to, message);
        release();
    }

    /** What the links still hold is lost, as it is with a real process. */
    void close() {
        closed = true;
    }

    long overflowed() {
        return links.overflowed();
    }

    private void release() {
        long due = closed ? Node.NEVER : links.release();
        if (due != Node.NEVER) {
            alarm.ringBy(due + Costs.LINK_TIMER);
        }
    }
}

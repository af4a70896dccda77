package dev.faultline.simulator;

import dev.faultline.core.Wire;
import dev.faultline.core.host.Observer;
import dev.faultline.core.host.Observer.Kind;
import dev.faultline.core.link.Prober;
import dev.faultline.model.plan.Effect;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/** Makes steps of what the driver does: its clients' messages, the faults, and the leaders that it sees. */
final class DriverSteps implements Recorder {
    private final Steps steps;
    private final Agenda agenda;
    private final int clients;
    private final Map<Integer, String> faultNames = new HashMap<>();
    private boolean sending;

    DriverSteps(Steps steps, Agenda agenda, int clients) {
        this.steps = steps;
        this.agenda = agenda;
        this.clients = clients;
    }

    /** The wire, with a step for all that the clients send on it in one turn. */
    Wire noting(Wire wire) {
        return (to, message) -> {
            sent(to, message);
            wire.send(to, message);
        };
    }

    private void sent(int to, byte[] message) {
        if (isProbe(message)) {
            return;
        }
        if (!sending) {
            sending = true;
            steps.begin(agenda.nanoTime(), clients, Kind.REQUESTS, "sent", Observer.NOBODY, null);
        }
        steps.sent(to, message, false);
    }

    void endTurn() {
        if (sending) {
            sending = false;
            steps.end();
        }
    }

    void received(int from, byte[] message) {
        if (isProbe(message)) {
            return;
        }
        steps.arriving(message);
        steps.begin(agenda.nanoTime(), clients, Kind.MESSAGE, Effect.Omission.REPLY, from, message);
        steps.end();
    }

    @Override
    public void record(RunEvent event) {
        if (event instanceof RunEvent.FaultFired fired) {
            faultNames.put(fired.activation(), fired.name());
            note(Kind.FAULT, fired.name(), "starts: " + fired.kind() + " at " + fired.replicas());
        } else if (event instanceof RunEvent.FaultStepped stepped && stepped.step() == RunEvent.Step.LIFTED) {
            note(Kind.FAULT, faultNames.getOrDefault(stepped.activation(), ""), "is lifted");
        } else if (event instanceof RunEvent.LeaderSeen seen) {
            OptionalInt leader = seen.leader();
            note(Kind.LEADER, "", leader.isEmpty() ? "is lost" : "is " + leader.getAsInt() + " in view " + seen.view());
        }
    }

    private static boolean isProbe(byte[] message) {
        return Prober.asker(ByteBuffer.wrap(message)).isPresent();
    }

    private void note(Kind kind, String name, String text) {
        endTurn();
        steps.begin(agenda.nanoTime(), Observer.NOBODY, kind, name, Observer.NOBODY, text);
        steps.end();
    }
}

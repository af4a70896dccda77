package dev.faultline.core.host;

import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.Bundle;
import dev.faultline.core.GeneralAlgorithm;
import dev.faultline.core.Report;
import dev.faultline.core.codec.Codec;
import dev.faultline.core.codec.MalformedMessage;
import dev.faultline.core.host.Observer.Kind;
import dev.faultline.model.plan.Effect;
import java.nio.ByteBuffer;
import java.util.List;

/** Calls a protocol's handlers, and remembers which one runs so that a failure can name it. */
final class Turns<M> {
    static final Codec<Bundle> BUNDLES = Codec.of(Bundle.class);

    /** A protocol that keeps writing to itself must still let its turn end. */
    private static final int MAX_OWN_MESSAGES = 1024;

    private final HostContext<M> context;
    private final AtomicBroadcast<M> protocol;
    private final Observer observer;
    private boolean requestsArrived;
    private String eventKind = "start";
    private String eventName = "";

    Turns(HostContext<M> context, AtomicBroadcast<M> protocol) {
        this.context = context;
        this.protocol = protocol;
        observer = context.observer;
        observer.created(protocol instanceof GeneralAlgorithm.Hosted<M> hosted ? hosted.node() : protocol);
    }

    HostContext<M> context() {
        return context;
    }

    String event() {
        return (eventKind + " " + eventName).strip();
    }

    void start() {
        observer.begin(Kind.START, "", Observer.NOBODY, null);
        protocol.onStart();
        observer.end();
    }

    /** Returns false if the message was dropped. */
    boolean receive(int from, ByteBuffer encoded) {
        return receive(from, encoded, context.mailroom);
    }

    /** @param door counts the message, and may drop it */
    boolean receive(int from, ByteBuffer encoded, Mailroom door) {
        enter("decoding", "");
        if (from < context.replicas()) {
            M message;
            try {
                message = context.codec.decode(encoded);
            } catch (MalformedMessage _) {
                // Only a faulty replica sends one, and it must not stop a correct one.
                door.accept(from, "Malformed");
                return false;
            }
            String type = HostContext.typeOf(message);
            if (door.accept(from, type)) {
                handle(from, type, message);
                return true;
            }
        } else if (door.accept(from, Effect.Omission.REQUEST)) {
            Bundle bundle = BUNDLES.decode(encoded);
            observer.begin(Kind.MESSAGE, Effect.Omission.REQUEST, from, bundle);
            requestsArrived |= context.execution.admit(bundle);
            observer.end();
            return true;
        }
        return false;
    }

    /** For requests that were put straight into the pool. */
    void noteRequests() {
        requestsArrived = true;
    }

    /** Runs what is due, makes the turn durable, and returns when more will be due. */
    long end(List<Report> reports) {
        handleOwnMessages();
        context.timers.expire((name, handler) -> {
            enter("timer", name);
            observer.begin(Kind.TIMER, name, Observer.NOBODY, null);
            handler.run();
            observer.end();
        });
        if (requestsArrived) {
            requestsArrived = false;
            enter("new requests", "");
            observer.begin(Kind.REQUESTS, "", Observer.NOBODY, null);
            protocol.onRequests();
            observer.end();
        }
        handleOwnMessages();
        enter("writing to storage", "");
        context.durables.commit(reports);
        return context.clock.trueTimeOf(context.toSelf.isEmpty() ? context.timers.nextDeadline() : context.nanoTime());
    }

    void hashState() {
        enter("saving the state", "");
        context.snapshot();
    }

    private void handleOwnMessages() {
        for (int handled = 0; handled < MAX_OWN_MESSAGES && !context.toSelf.isEmpty(); handled++) {
            M message = context.toSelf.removeFirst();
            handle(context.self(), HostContext.typeOf(message), message);
        }
    }

    private void handle(int from, String type, M message) {
        enter("message", type);
        observer.begin(Kind.MESSAGE, eventName, from, message);
        protocol.onMessage(from, message);
        observer.end();
    }

    private void enter(String kind, String name) {
        eventKind = kind;
        eventName = name;
    }
}

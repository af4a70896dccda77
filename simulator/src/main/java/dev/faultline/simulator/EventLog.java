package dev.faultline.simulator;

import dev.faultline.api.Bundle;
import dev.faultline.core.Deployment;
import dev.faultline.core.codec.Codec;
import dev.faultline.core.codec.MalformedMessage;
import dev.faultline.core.host.Observer;
import dev.faultline.model.plan.Effect;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Makes an {@link Event} of each step from some step on. */
final class EventLog implements StepListener {
    private final Codec<?> messages;
    private final int clients;
    private final long warmup;
    private final long firstStep;
    private final Consumer<Event> events;

    /** The step that sent each message under way. Arrays are equal only to themselves. */
    private final Map<byte[], Long> senders = new WeakHashMap<>();

    private final List<String> sent = new ArrayList<>();
    private long step;
    private long arrivedFrom;
    private @Nullable LongFunction<Event> open;
    private int node;

    EventLog(Deployment deployment, long firstStep, Consumer<Event> events) {
        messages = Codec.of(deployment.algorithm().messageType());
        clients = deployment.plan().replicas();
        warmup = deployment.plan().warmup().toNanos();
        this.firstStep = firstStep;
        this.events = events;
    }

    @Override
    public void arriving(byte[] message) {
        arrivedFrom = senders.getOrDefault(message, 0L);
    }

    @Override
    public void begin(
            long step, long time, int node, Observer.Kind kind, String name, int peer, @Nullable Object message) {
        end(0);
        this.step = step;
        this.node = node;
        if (step >= firstStep) {
            long cause = kind == Observer.Kind.MESSAGE && peer != node ? arrivedFrom : 0;
            String text = message instanceof byte[] encoded ? text(peer, node, encoded) : text(message);
            open = hash -> new Event(step, time - warmup, node, kind, name, peer, cause, text, List.copyOf(sent), hash);
        }
    }

    @Override
    public void sent(int to, byte[] message, boolean omitted) {
        senders.put(message, step);
        if (open != null) {
            sent.add("to " + to + (omitted ? " (omitted): " : ": ") + text(node, to, message));
        }
    }

    /** Also hands over a step whose handler threw. */
    @Override
    public void end(long hash) {
        if (open != null) {
            events.accept(open.apply(hash));
            open = null;
            sent.clear();
        }
    }

    private String text(int from, int to, byte[] encoded) {
        Codec<?> codec =
                from >= clients ? Codec.of(Bundle.class) : to >= clients ? Codec.of(Bundle.Reply.class) : messages;
        try {
            return text(codec.decode(ByteBuffer.wrap(encoded)));
        } catch (MalformedMessage _) {
            return encoded.length + " malformed bytes";
        }
    }

    private static String text(@Nullable Object message) {
        return switch (message) {
            case null -> "";
            case Bundle bundle -> Effect.Omission.REQUEST + "[bundle=" + bundle.sequence() + "]";
            case Bundle.Reply reply -> Effect.Omission.REPLY + "[bundle=" + reply.sequence() + "]";
            default -> message.toString();
        };
    }
}

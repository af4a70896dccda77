package dev.faultline.testkit;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.DurableMap;
import dev.faultline.api.FaultModel;
import dev.faultline.api.Parameter;
import dev.faultline.api.Timer;
import java.time.Duration;
import java.util.List;

/**
 * Replica 0 numbers and stores each batch, and sends its log to whoever asks. It survives all that heals, and can be
 * broken on purpose.
 */
record Relay(Flaw flaw) implements AlgorithmProvider<Relay.Message> {
    static final Parameter.Time POLL = new Parameter.Time("poll", Duration.ofMillis(200), "How often to ask");

    enum Flaw {
        NONE,
        /** Unsafe: a follower delivers whatever arrives. */
        SKIPS_GAPS,
        /** Unsafe: the leader keeps its log in memory. */
        FORGETS,
        /** Not live: what is lost is not sent again. */
        NEVER_ASKS,
        /** A follower throws when it sees a gap. */
        THROWS
    }

    sealed interface Message {}

    record Ordered(long position, Batch batch) implements Message {}

    record Ask(long after) implements Message {}

    @Override
    public String name() {
        return "a user's: relay";
    }

    @Override
    public String description() {
        return "A fixed leader";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(POLL);
    }

    /** Clients then wait for followers too. */
    @Override
    public FaultModel faultModel() {
        return FaultModel.HYBRID;
    }

    @Override
    public Class<Message> messageType() {
        return Message.class;
    }

    @Override
    public AtomicBroadcast<Message> create(BroadcastContext<Message> context) {
        return new Member(context, flaw);
    }

    private static final class Member implements AtomicBroadcast<Message> {
        private final BroadcastContext<Message> context;
        private final Flaw flaw;
        private final DurableMap<Batch> log;
        private final Timer poll;

        Member(BroadcastContext<Message> context, Flaw flaw) {
            this.context = context;
            this.flaw = flaw;
            log = context.durableMap("log", Batch.class);
            poll = context.timer("poll", this::ask);
        }

        @Override
        public void onStart() {
            context.reportView(0, 0);
            if (flaw == Flaw.FORGETS) {
                log.removeRange(0, Long.MAX_VALUE);
            }
            log.entries().values().forEach(context::deliver);
            if (context.self() != 0 && flaw != Flaw.NEVER_ASKS) {
                ask();
            }
        }

        private void ask() {
            context.send(0, new Ask(context.delivered()));
            poll.start(context.parameters().get(POLL));
        }

        @Override
        public void onRequests() {
            if (context.self() == 0) {
                Batch batch = context.requests().take(Integer.MAX_VALUE);
                context.deliver(batch);
                log.put(context.delivered(), batch);
                context.broadcast(new Ordered(context.delivered(), batch));
            }
        }

        @Override
        public void onMessage(int from, Message message) {
            switch (message) {
                case Ask(long after) ->
                    log.entries()
                            .tailMap(after, false)
                            .forEach((position, batch) -> context.send(from, new Ordered(position, batch)));
                case Ordered(long position, Batch batch) -> {
                    boolean gap = position > context.delivered() + 1;
                    if (gap && flaw == Flaw.THROWS) {
                        throw new IllegalStateException("broken on purpose");
                    } else if (position == context.delivered() + 1 || (gap && flaw == Flaw.SKIPS_GAPS)) {
                        context.deliver(batch);
                    }
                }
            }
        }
    }
}

package example;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.DurableMap;
import dev.faultline.api.FaultModel;
import dev.faultline.api.Parameter;
import dev.faultline.api.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

public final class FixedLeader implements AlgorithmProvider<FixedLeader.Message> {
    private static final Parameter.Time POLL =
            new Parameter.Time("poll", Duration.ofMillis(200), "how often a replica asks for what it has missed");

    public sealed interface Message {}

    record Append(long position, Batch batch) implements Message {}

    record Stored(long upTo) implements Message {}

    record Commit(long upTo) implements Message {}

    record Poll(long stored) implements Message {}

    @Override
    public String name() {
        return "fixed-leader";
    }

    @Override
    public String description() {
        return "Replica 0 orders the requests, and a majority stores them";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(POLL);
    }

    @Override
    public FaultModel faultModel() {
        return FaultModel.CRASH;
    }

    @Override
    public Class<Message> messageType() {
        return Message.class;
    }

    @Override
    public AtomicBroadcast<Message> create(BroadcastContext<Message> context) {
        return new Replica(context);
    }

    private static final class Replica implements AtomicBroadcast<Message> {
        private static final int LEADER = 0;
        private static final int BATCH_BYTES = 1 << 20;
        private static final int RESENT_AT_ONCE = 256;

        private final BroadcastContext<Message> context;
        private final DurableMap<Batch> log;
        private final Timer pollTimer;
        /** At the leader: how much of the log each replica has. */
        private final long[] storedBy;

        Replica(BroadcastContext<Message> context) {
            this.context = context;
            log = context.durableMap("log", Batch.class);
            pollTimer = context.timer("poll", this::poll);
            storedBy = new long[context.replicas()];
        }

        @Override
        public void onStart() {
            context.reportView(0, LEADER);
            poll();
        }

        @Override
        public void onRequests() {
            while (context.self() == LEADER && context.requests().anyToTake()) {
                var append = new Append(stored() + 1, context.requests().take(BATCH_BYTES));
                store(append);
                context.broadcast(append);
            }
        }

        @Override
        public void onMessage(int from, Message message) {
            switch (message) {
                case Append append -> store(append);
                case Stored(long upTo) -> count(from, upTo);
                case Commit(long upTo) -> deliver(Math.min(upTo, stored()));
                case Poll(long stored) -> resend(from, stored);
            }
        }

        private long stored() {
            return log.entries().size();
        }

        private void store(Append append) {
            if (append.position() == stored() + 1) {
                log.put(append.position(), append.batch());
                context.send(LEADER, new Stored(stored()));
            }
        }

        private void count(int replica, long upTo) {
            storedBy[replica] = Math.max(storedBy[replica], upTo);
            long byMajority = Arrays.stream(storedBy).sorted().toArray()[(storedBy.length - 1) / 2];
            if (byMajority > context.delivered()) {
                deliver(byMajority);
                context.broadcast(new Commit(byMajority));
            }
        }

        private void deliver(long upTo) {
            while (context.delivered() < upTo) {
                context.deliver(log.get(context.delivered() + 1));
            }
        }

        /** Faults lose messages for good, so every replica keeps asking. */
        private void poll() {
            context.send(LEADER, new Poll(stored()));
            pollTimer.start(context.parameters().get(POLL));
        }

        private void resend(int to, long stored) {
            count(to, stored);
            log.entries()
                    .subMap(stored, false, stored + RESENT_AT_ONCE, true)
                    .forEach((position, batch) -> context.send(to, new Append(position, batch)));
            context.send(to, new Commit(context.delivered()));
        }
    }
}

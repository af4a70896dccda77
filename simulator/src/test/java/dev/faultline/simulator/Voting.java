package dev.faultline.simulator;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.FaultModel;
import dev.faultline.api.Parameter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Whoever has waited too long proposes the next position, and each replica votes once for it. Safe with a majority. */
final class Voting implements AlgorithmProvider<Voting.Vote> {
    record Vote(long position, Batch batch) {}

    private static final Parameter.Count MISSING = new Parameter.Count("missing", 0, 0, 1, "votes short of a majority");

    @Override
    public String name() {
        return "voting";
    }

    @Override
    public String description() {
        return "One round of votes";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(MISSING);
    }

    @Override
    public FaultModel faultModel() {
        return FaultModel.CRASH;
    }

    @Override
    public Class<Vote> messageType() {
        return Vote.class;
    }

    @Override
    public AtomicBroadcast<Vote> create(BroadcastContext<Vote> context) {
        return new AtomicBroadcast<>() {
            private final int quorum =
                    context.replicas() / 2 + 1 - context.parameters().get(MISSING);
            private final Map<Vote, Integer> votes = new HashMap<>();
            private final Map<Long, Batch> decided = new HashMap<>();
            private final Set<Long> voted = new HashSet<>();

            @Override
            public void onStart() {}

            @Override
            public void onRequests() {
                boolean myTurn = context.requests().stalledFor().toMillis() >= 100L * context.self();
                if (myTurn && context.requests().anyWaiting() && !voted.contains(context.delivered() + 1)) {
                    context.requests().putBack();
                    vote(new Vote(context.delivered() + 1, context.requests().take(Integer.MAX_VALUE)));
                }
            }

            @Override
            public void onMessage(int from, Vote vote) {
                vote(vote);
                if (votes.merge(vote, 1, Integer::sum) == quorum) {
                    decided.putIfAbsent(vote.position(), vote.batch());
                }
                while (decided.containsKey(context.delivered() + 1)) {
                    context.deliver(decided.get(context.delivered() + 1));
                }
            }

            private void vote(Vote vote) {
                if (voted.add(vote.position())) {
                    context.broadcast(vote);
                    context.send(context.self(), vote);
                }
            }
        };
    }
}

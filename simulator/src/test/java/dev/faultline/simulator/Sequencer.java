package dev.faultline.simulator;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Bundle;
import dev.faultline.api.Bytes;
import dev.faultline.api.FaultModel;
import dev.faultline.api.Parameter;
import dev.faultline.api.Snapshot;
import java.util.ArrayList;
import java.util.List;

/** Replica 0 orders everything and nothing is tolerated, so a test can predict each figure. It can be broken on purpose. */
final class Sequencer implements AlgorithmProvider<Sequencer.Ordered> {
    record Ordered(Batch batch) {}

    private static final Parameter.Choice BUG = new Parameter.Choice(
            "bug",
            "none",
            List.of("none", "reorder", "throw", "invent", "rollBack", "repeat", "damage"),
            "what goes wrong after position 20");

    @Override
    public String name() {
        return "sequencer";
    }

    @Override
    public String description() {
        return "A fixed leader";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(BUG);
    }

    @Override
    public FaultModel faultModel() {
        return FaultModel.HYBRID;
    }

    @Override
    public Class<Ordered> messageType() {
        return Ordered.class;
    }

    @Override
    public AtomicBroadcast<Ordered> create(BroadcastContext<Ordered> context) {
        return new AtomicBroadcast<>() {
            private Bytes early;

            @Override
            public void onStart() {
                context.reportView(0, 0);
            }

            @Override
            public void onRequests() {
                if (context.self() == 0) {
                    var bundles = new ArrayList<>(
                            context.requests().take(Integer.MAX_VALUE).bundles());
                    if (bug().equals("invent")) {
                        bundles.add(new Bundle(
                                1,
                                0,
                                0,
                                bundles.getFirst().requests(),
                                bundles.getFirst().signature()));
                    }
                    var ordered = new Ordered(new Batch(bundles));
                    context.broadcast(ordered);
                    onMessage(0, ordered);
                }
            }

            @Override
            public void onMessage(int from, Ordered message) {
                String bug = bug();
                Batch batch = bug.equals("reorder") && context.self() == 2 ? Batch.EMPTY : message.batch();
                if (bug.equals("throw") && context.self() == 2) {
                    throw new IllegalStateException("broken on purpose");
                } else if (context.delivered() == 10) {
                    early = context.snapshot().state();
                } else if (bug.equals("rollBack")) {
                    resumeFrom(early);
                } else if (bug.equals("repeat")) {
                    context.deliver(batch);
                    resumeFrom(early);
                } else if (bug.equals("damage")) {
                    byte[] state = context.snapshot().state().toArray();
                    state[state.length - 1] ^= 1;
                    context.deliver(Batch.EMPTY);
                    resumeFrom(Bytes.wrap(state));
                }
                context.deliver(batch);
            }

            private void resumeFrom(Bytes state) {
                context.restore(new Snapshot(context.delivered(), state));
            }

            private String bug() {
                return context.delivered() == 20 ? context.parameters().get(BUG) : "none";
            }
        };
    }
}

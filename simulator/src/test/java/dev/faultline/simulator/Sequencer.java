package dev.faultline.simulator;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.FaultModel;
import dev.faultline.api.Parameter;
import java.util.List;

/** Replica 0 orders everything and nothing is tolerated, so a test can predict each figure. It can be broken on purpose. */
final class Sequencer implements AlgorithmProvider<Sequencer.Ordered> {
    record Ordered(Batch batch) {}

    private static final Parameter.Choice BUG = new Parameter.Choice(
            "bug", "none", List.of("none", "reorder", "throw"), "What replica 2 does wrong at position 7");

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
            @Override
            public void onStart() {
                context.reportView(0, 0);
            }

            @Override
            public void onRequests() {
                if (context.self() == 0) {
                    Batch batch = context.requests().take(Integer.MAX_VALUE);
                    context.broadcast(new Ordered(batch));
                    context.deliver(batch);
                }
            }

            @Override
            public void onMessage(int from, Ordered message) {
                String bug = context.self() == 2 && context.delivered() == 6
                        ? context.parameters().get(BUG)
                        : "none";
                switch (bug) {
                    case "reorder" -> context.deliver(Batch.EMPTY);
                    case "throw" -> throw new IllegalStateException("broken on purpose");
                    default -> context.deliver(message.batch());
                }
            }
        };
    }
}

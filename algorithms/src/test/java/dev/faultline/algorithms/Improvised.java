package dev.faultline.algorithms;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.FaultModel;
import dev.faultline.api.Parameter;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** An algorithm that a test makes up. */
public record Improvised<M>(
        FaultModel faultModel,
        Class<M> messageType,
        List<Parameter<?>> parameters,
        Function<BroadcastContext<M>, AtomicBroadcast<M>> replicas)
        implements AlgorithmProvider<M> {
    /** A replica that does nothing by itself, so that the test can speak through its context. */
    public static <M> Improvised<M> puppet(Class<M> messageType, Consumer<BroadcastContext<M>> strings) {
        return new Improvised<>(FaultModel.BYZANTINE, messageType, List.of(), context -> {
            strings.accept(context);
            return new AtomicBroadcast<>() {
                @Override
                public void onStart() {}

                @Override
                public void onMessage(int from, M message) {}

                @Override
                public void onRequests() {}
            };
        });
    }

    @Override
    public String name() {
        return "improvised";
    }

    @Override
    public String description() {
        return name();
    }

    @Override
    public AtomicBroadcast<M> create(BroadcastContext<M> context) {
        return replicas.apply(context);
    }
}

package dev.faultline.search;

import dev.faultline.api.Context;
import dev.faultline.api.Parameter;
import dev.faultline.api.Protocol;
import dev.faultline.api.ProtocolProvider;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.locks.LockSupport;

/** A baton goes from the first node to the last. In one run of ten, the second node does what {@code bug} says. */
public final class Baton implements ProtocolProvider<Baton.Pass, Baton.Node> {
    record Pass(String note) {}

    private static final Parameter.Choice BUG = new Parameter.Choice(
            "bug",
            "none",
            List.of("none", "drop", "dropOrHang", "loop", "throw", "hang", "unsafe", "wallClock"),
            "what goes wrong");

    static final class Node implements Protocol<Pass> {
        private final Context<Pass> context;
        private final boolean unlucky;
        private int passes;

        Node(Context<Pass> context) {
            this.context = context;
            unlucky = context.self() == 1 && context.random().nextInt(10) == 0;
        }

        @Override
        public void onStart() {
            if (context.self() == 0) {
                context.send(1, new Pass("<script>"));
            }
        }

        @Override
        public void onMessage(int from, Pass pass) {
            passes++;
            switch (unlucky ? context.parameters().get(BUG) : "none") {
                case "drop" -> {}
                case "dropOrHang" -> {
                    if (context.random().nextInt(50) == 0) {
                        waitForEver();
                    }
                }
                case "loop" -> context.send(1, pass);
                case "throw" -> throw new IllegalStateException("<b>on purpose</b>");
                case "hang" -> waitForEver();
                case "unsafe" -> passes = -1;
                case "wallClock" -> context.send(2, new Pass("at " + System.nanoTime()));
                default -> context.send((context.self() + 1) % context.replicas(), pass);
            }
        }

        private static void waitForEver() {
            while (!Thread.interrupted()) {
                LockSupport.park();
            }
        }
    }

    @Override
    public String name() {
        return "baton";
    }

    @Override
    public String description() {
        return "A relay race";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(BUG);
    }

    @Override
    public Class<Pass> messageType() {
        return Pass.class;
    }

    @Override
    public Node create(Context<Pass> context) {
        return new Node(context);
    }

    @Override
    public List<Property<Node>> safety() {
        return List.of(new Property<>(
                "no count is negative", nodes -> nodes.values().stream().allMatch(node -> node.passes >= 0)));
    }

    @Override
    public boolean goal(SortedMap<Integer, Node> nodes) {
        return nodes.size() > 2 && nodes.lastEntry().getValue().passes > 0;
    }
}

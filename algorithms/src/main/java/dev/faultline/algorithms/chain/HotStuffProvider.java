package dev.faultline.algorithms.chain;

import dev.faultline.api.Context;

/** Registers chained HotStuff. */
public final class HotStuffProvider extends ChainedProvider {
    @Override
    public String name() {
        return "hotstuff";
    }

    @Override
    public String description() {
        return "Byzantine agreement among 3f+1 replicas with rotating leaders; three certified blocks in a row commit";
    }

    @Override
    Rules rules(Context<?> context) {
        return new HotStuff(context);
    }
}

package dev.faultline.algorithms.chain;

import dev.faultline.api.Context;

/** Registers Jolteon. */
public final class JolteonProvider extends ChainedProvider {
    @Override
    public String name() {
        return "jolteon";
    }

    @Override
    public String description() {
        return "Byzantine agreement among 3f+1 replicas with rotating leaders; two certified blocks in a row commit";
    }

    @Override
    Rules rules(Context<?> context) {
        return new Jolteon();
    }
}

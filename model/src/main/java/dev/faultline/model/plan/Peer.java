package dev.faultline.model.plan;

/** An entry of {@code peers}, {@code groups} or {@code links}. */
public sealed interface Peer {
    record Id(int replica) implements Peer {}

    record Leader() implements Peer {}

    /** One follower, drawn at random; each mention in a fault draws one that the fault does not name otherwise. */
    record Follower() implements Peer {}
}

package dev.faultline.model.plan;

import java.util.List;

/** The replicas that a fault acts on. */
public sealed interface Target {
    record All() implements Target {}

    record Replicas(List<Integer> ids) implements Target {}

    record Leader() implements Target {}

    /** So many followers, drawn at random. */
    record Followers(int count) implements Target {}

    /** So many of all replicas, drawn at random. */
    record Drawn(int count) implements Target {}
}

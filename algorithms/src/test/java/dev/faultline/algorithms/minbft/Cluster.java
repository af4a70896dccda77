package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.ScriptedCluster;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Running MinBFT replicas, some of which may be {@link Liar}s. */
final class Cluster extends ScriptedCluster {
    private final Map<Integer, Liar> liars = new HashMap<>();

    Cluster(int replicas, String parameters, int... lying) {
        super(new MinBftProvider(), replicas, parameters);
        IntStream.of(lying).forEach(id -> liars.put(id, new Liar(this)));
        liars.forEach(this::corrupt);
        startAll();
    }

    Liar liar(int id) {
        return liars.get(id);
    }
}

package dev.faultline.core.lies;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which peers each twin talks to. All equivocating replicas split the others alike and talk to each other twin to twin,
 * so together they keep up two consistent stories.
 */
public final class Sides {
    private final int clients;
    private final List<Integer> liars;
    private final Deeds deeds;
    private final Deviations deviations;
    private final BitSet twinsPeers = new BitSet();

    /** @param liars all replicas that equivocate. The others go to the originals and to the twins in turn */
    public Sides(int replicas, List<Integer> liars, Deeds deeds, Deviations deviations) {
        this.liars = liars;
        this.deeds = deeds;
        this.deviations = deviations;
        clients = replicas;
        int[] others = IntStream.range(0, replicas).filter(id -> !isLiar(id)).toArray();
        for (int i = 1; i < others.length; i += 2) {
            twinsPeers.set(others[i]);
        }
    }

    public boolean isLiar(int node) {
        return liars.contains(node);
    }

    /** Of what the two wrote in one turn, returns what each one's side gets. Clients hear both. */
    public List<Letter> merge(List<Letter> ofOriginal, List<Letter> ofTwin, long now) {
        var merged = new ArrayList<Letter>();
        for (Letter letter : ofOriginal) {
            if (twinsPeers.get(letter.to())) {
                deviations.withheld(letter, now);
            } else {
                merged.add(letter);
            }
        }
        for (Letter letter : ofTwin) {
            if (twinsPeers.get(letter.to())) {
                deviations.sent(letter, now);
            } else if (!isLiar(letter.to()) && letter.to() < clients) {
                continue;
            }
            merged.add(new Letter(letter.to(), letter.type(), letter.message(), isLiar(letter.to())));
            deeds.count(Deeds.Deed.TWIN, letter.type());
        }
        deviations.judge(now);
        return merged;
    }
}

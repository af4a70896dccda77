package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.common.BackOff;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.minbft.Message.Status;
import dev.faultline.api.Context;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Which peers are in reach, and what each last said of itself. Only progress depends on this, never safety. */
final class Peers {
    private final Context<?> context;
    private final Settings settings;
    private final BackOff viewTimeout;
    private final BitSet everHeard = new BitSet();
    private final long[] heardAt;
    private final SortedMap<Integer, Status> statuses = new TreeMap<>();

    Peers(Context<?> context, Settings settings, BackOff viewTimeout) {
        this.context = context;
        this.settings = settings;
        this.viewTimeout = viewTimeout;
        heardAt = new long[context.replicas()];
    }

    void onHeard(int peer) {
        everHeard.set(peer);
        heardAt[peer] = context.nanoTime();
    }

    void onStatus(int peer, Status status) {
        statuses.put(peer, status);
    }

    /** The limit grows with the view timeout, so that in the end no correct peer counts as silent. */
    boolean isHeard(int peer) {
        return everHeard.get(peer)
                && context.nanoTime() - heardAt[peer]
                        < Math.max(viewTimeout.nanos() / 2, 3 * settings.tick().toNanos());
    }

    boolean hearsMajority() {
        return 1 + everHeard.stream().filter(this::isHeard).count()
                >= settings.quorums().majority();
    }

    boolean couldLead(int replica) {
        if (replica == context.self()) {
            return hearsMajority();
        }
        Status status = statuses.get(replica);
        return isHeard(replica) && (status == null || status.hearsMajority());
    }

    /** Draws at random, so that a peer that boasts and never answers holds nothing up for long. */
    OptionalInt pick(Predicate<Status> isUseful) {
        List<Integer> useful = statuses.entrySet().stream()
                .filter(peer -> isHeard(peer.getKey()) && isUseful.test(peer.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        return useful.isEmpty()
                ? OptionalInt.empty()
                : OptionalInt.of(useful.get(context.random().nextInt(useful.size())));
    }
}

package dev.faultline.algorithms.dag;

import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Bundle;
import dev.faultline.api.Metric;
import dev.faultline.api.Requests.Waiting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Predicate;

/**
 * Chooses what this replica proposes. Every replica gets every bundle, and only its owner proposes it at once. Should it
 * stay undelivered, the owner's successors step in one by one. They count commits, so no clock decides.
 */
final class Shares {
    /** A replica with no vertex in so many rounds is silent, and the others divide its share. */
    private static final int SILENT_ROUNDS = 4;

    /** How many commits each successor waits for the one before it. A proposal normally needs two at most. */
    private static final int PATIENCE_COMMITS = 4;

    private record Key(int generator, long sequence) {
        Key(Bundle bundle) {
            this(bundle.generator(), bundle.sequence());
        }
    }

    private final BroadcastContext<?> context;
    private final Dag dag;
    private final int maxBatchBytes;
    private final Metric proposedBundles;

    /** The round of each own proposal. One that the horizon has passed is delivered or lost. */
    private final SequencedMap<Key, Long> proposedIn = new LinkedHashMap<>();

    /** When the latest commits happened, newest first. */
    private final List<Long> commitTimes = new ArrayList<>();

    Shares(BroadcastContext<?> context, Dag dag, int maxBatchBytes) {
        this.context = context;
        this.dag = dag;
        this.maxBatchBytes = maxBatchBytes;
        proposedBundles = context.metric("proposedBundles");
    }

    void onCommit() {
        commitTimes.addFirst(context.nanoTime());
        if (commitTimes.size() > PATIENCE_COMMITS * context.replicas()) {
            commitTimes.removeLast();
        }
    }

    /** The own share comes first: under overload everything is overdue, and all would propose the same. */
    Batch take(long round) {
        while (!proposedIn.isEmpty() && proposedIn.firstEntry().getValue() < dag.horizon()) {
            proposedIn.pollFirstEntry();
        }
        int[] active = activeBefore(round);
        var bundles = new ArrayList<Bundle>();
        long room = fill(bundles, maxBatchBytes, waiting -> rank(waiting.bundle(), active) == 0);
        fill(bundles, room, waiting -> isOverdue(waiting, rank(waiting.bundle(), active)));
        bundles.forEach(bundle -> proposedIn.put(new Key(bundle), round));
        proposedBundles.add(bundles.size());
        return bundles.isEmpty() ? Batch.EMPTY : new Batch(bundles);
    }

    /** Adds the oldest chosen bundles, and returns the room that is left; none if one did not fit. */
    private long fill(List<Bundle> bundles, long room, Predicate<Waiting> isChosen) {
        Iterator<Waiting> line = context.requests().untaken().iterator();
        while (room > 0 && line.hasNext()) {
            Waiting waiting = line.next();
            if (isChosen.test(waiting) && !proposedIn.containsKey(new Key(waiting.bundle()))) {
                room -= waiting.bundle().weight();
                if (room >= 0 || bundles.isEmpty()) {
                    bundles.add(waiting.bundle());
                }
            }
        }
        return room;
    }

    private int[] activeBefore(long round) {
        var active = new BitSet();
        active.set(0, round <= SILENT_ROUNDS ? context.replicas() : 0);
        active.set(context.self());
        for (long earlier = round - SILENT_ROUNDS; earlier < round; earlier++) {
            active.or(dag.creators(earlier));
        }
        return active.stream().toArray();
    }

    /** This replica's place among the active ones, counted from the bundle's owner. */
    private int rank(Bundle bundle, int[] active) {
        int owner = Arrays.binarySearch(active, Math.floorMod(bundle.sequence(), context.replicas()));
        if (owner < 0) {
            owner = Math.floorMod(bundle.sequence() / context.replicas(), active.length);
        }
        return Math.floorMod(Arrays.binarySearch(active, context.self()) - owner, active.length);
    }

    private boolean isOverdue(Waiting waiting, int rank) {
        int commits = rank * PATIENCE_COMMITS;
        return rank > 0 && commits <= commitTimes.size() && waiting.since() <= commitTimes.get(commits - 1);
    }
}

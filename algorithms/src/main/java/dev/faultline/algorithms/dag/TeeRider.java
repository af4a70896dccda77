package dev.faultline.algorithms.dag;

import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.dag.CertifiedVertex.Attested;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Digest;
import dev.faultline.api.TrustedCounter;
import dev.faultline.api.TrustedCounter.Certificate;
import dev.faultline.api.TrustedCounter.Mark;
import java.util.HashMap;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * TEE-Rider: DAG-Rider among 2f+1 replicas. A trusted counter certifies each vertex, so a round is one broadcast. Wave w
 * spans the rounds 4w−3 to 4w, and once the last is complete a coin names its leader in the first.
 */
final class TeeRider extends DagReplica implements AtomicBroadcast<TeeRiderMessage> {
    private static final int WAVE = 4;

    private final BroadcastContext<TeeRiderMessage> context;
    private final TrustedCounter counter;
    private final NavigableMap<Long, Slot> leaders = new TreeMap<>();

    TeeRider(BroadcastContext<TeeRiderMessage> context) {
        super(context, Settings.of(context).quorums().majority(), WAVE);
        this.context = context;
        counter = context.trustedCounter();
    }

    @Override
    public void onMessage(int from, TeeRiderMessage message) {
        ledger.peers().onHeard(from);
        switch (message) {
            case CertifiedVertex certified -> onVertex(from, certified);
            case Upkeep upkeep -> onUpkeep(from, upkeep);
        }
    }

    /** The mark is the last round proposed in. It outlasts crashes and wipes, and lets a laggard skip rounds. */
    @Override
    void advance() {
        long round = dag.completeRound() + 1;
        if (round > counter.mark().position()
                && isNeeded(round)
                && mayPropose()
                && isOriginal(counter.lastIssued() + 2, round)) {
            Vertex vertex = newVertex(round);
            Digest digest = context.digest(vertex);
            Certificate before = counter.certify(digest, Mark.ZERO);
            var certified = new CertifiedVertex(vertex, new Attested(before, counter.certify(digest, markOf(round))));
            context.broadcast(certified);
            onVertex(context.self(), certified);
        }
    }

    /** A mark never falls, so only one step of a counter takes it from below a round to that round. */
    @Override
    boolean isGenuine(CertifiedVertex certified) {
        Vertex vertex = certified.vertex();
        Digest digest = context.digest(vertex);
        return certified.proof() instanceof Attested(Certificate before, Certificate after)
                && before.replica() == vertex.slot().creator()
                && after.replica() == vertex.slot().creator()
                && before.counter() + 1 == after.counter()
                && before.mark().compareTo(after.mark()) < 0
                && after.mark().equals(markOf(vertex.round()))
                && isOriginal(after.counter(), vertex.round())
                && counter.verify(before, digest)
                && counter.verify(after, digest);
    }

    /** A counter issues two values a round. One that was replaced has jumped far ahead, and has forgotten its mark. */
    private static boolean isOriginal(long value, long round) {
        return value <= 2 * round;
    }

    private static Mark markOf(long round) {
        return new Mark(0, round);
    }

    /** Every later vertex has a majority of parents, one of them a supporter, so every later leader reaches this one. */
    @Override
    void tryCommit(long round) {
        int majority = settings.quorums().majority();
        long first = round - WAVE + 1;
        if (round % WAVE == 0
                && first > ledger.cursor().round()
                && dag.creators(round).cardinality() >= majority) {
            Slot leader = leaderOf(first);
            if (dag.supporters(leader, round).cardinality() >= majority) {
                commit(leader);
                leaders.headMap(first, true).clear();
            }
        }
    }

    @Override
    Slot leaderOf(long round) {
        return leaders.computeIfAbsent(round, _ -> {
            var lastRound = new HashMap<Certificate, Digest>();
            for (CertifiedVertex certified : dag.vertices(round + WAVE - 1)) {
                lastRound.put(((Attested) certified.proof()).after(), context.digest(certified.vertex()));
            }
            return new Slot(round, Math.floorMod(counter.toss(lastRound), context.replicas()));
        });
    }
}
